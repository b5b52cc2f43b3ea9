from unweave.cli import main

main(prog_name="unweave")
