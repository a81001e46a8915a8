from whythread.api.cli import main

main(prog_name="whythread")
