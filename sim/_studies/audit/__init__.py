"""What is wrong with this game?"""
