"""The ranking of lines, and its uses: the backtest, and another linter's warnings."""
