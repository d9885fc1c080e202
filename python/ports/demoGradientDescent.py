"""Fit a line by gradient descent, watch J settle, and plot the result.

It loads yourdata.txt (an "x,y" pair a line) from the current folder. Without that file, it
makes up 97 points.

Trap: Octave's load finds the commas by itself. np.loadtxt has to be told about them.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from computeCost import computeCost
from gradientDescent import gradientDescent

if Path("yourdata.txt").is_file():
    data = np.loadtxt("yourdata.txt", delimiter=",", ndmin=2, encoding="utf-8-sig")
else:
    x = np.linspace(-2, 5, 97)
    data = np.column_stack([x, 4 + 1.5 * x + np.sin(30 * x)])
y = data[:, 1]
m = len(y)

X = np.column_stack([np.ones(m), data[:, 0]])  # add a column of ones to x
theta = np.zeros(2)
iterations = 1500
alpha = 0.01

print(f"J at the start: {computeCost(X, y, theta):.6f}")
theta, J_history = gradientDescent(X, y, theta, alpha, iterations)
for iter in range(250, iterations + 1, 250):
    print(f"J after {iter} steps: {J_history[iter - 1]:.6f}")
print(f"theta: {theta[0]:.4f} {theta[1]:.4f}")

plt.subplot(1, 2, 1)
plt.plot(X[:, 1], y, "x", X[:, 1], X @ theta, "-")
plt.xlabel("x")
plt.ylabel("y")
plt.subplot(1, 2, 2)
plt.plot(np.arange(1, iterations + 1), J_history)
plt.xlabel("iteration")
plt.ylabel("J")
plt.show()  # Python only: a script's figure stays hidden until it is shown
