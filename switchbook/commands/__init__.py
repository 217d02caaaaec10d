"""One module per subcommand, each with a function called `command`. Those with an underscore are helpers."""
