import typer

from regulars.cli import replay

app = typer.Typer()
app.add_typer(replay.app)
