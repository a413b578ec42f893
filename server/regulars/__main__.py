"""Starts the `regulars` command."""

import gc


def main() -> None:
    gc.disable()  # Imports make no garbage, and looking for some would take a fifth of the start.
    from regulars import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
