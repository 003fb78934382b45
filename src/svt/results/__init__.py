"""Results, whether recorded or only tried, with the steps behind them."""
