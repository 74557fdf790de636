from looparch_diagram.cli import run

run()
