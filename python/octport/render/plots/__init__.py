"""The plots of a descent: `plot_data` holds the values, `panels` draws, and `figure` saves."""
