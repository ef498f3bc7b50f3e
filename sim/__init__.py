"""Is my game fair, and what happens if I change this rule?"""
