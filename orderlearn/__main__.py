from orderlearn.cli import main

main(prog_name="orderlearn")
