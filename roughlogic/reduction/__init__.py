"""The reduction jobs: exact, greedy, and the checking of either."""
