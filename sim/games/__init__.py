"""The games that ship with balance-sim. Each is the `game` of the module that has its name."""

NAMES = ("pig", "vendetta", "train", "comploty")
