"""What every layer needs: errors, compiled kernels, time limits, safe output."""
