"""From outcomes to estimates, and from estimates to figures of merit. No torch."""
