import click


@click.command()
@click.option("--source")
@click.option("-v", "--verbose", is_flag=True)
@click.option("--from", "sender")
@click.option("--colour/--no-colour")
def send(source, verbose, sender, colour):
    print(source, verbose, sender, colour)


@click.command()
@click.option("--dry-run", is_flag=True)  # expect
def sweep(dry_runs):
    print(dry_runs)


@click.command()
@click.option("--batch-size")
def load(**settings):
    print(settings)
