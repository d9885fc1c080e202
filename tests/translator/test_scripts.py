"""Scripts, with their data files, plots and solvers."""

import os
import subprocess
import sys

import numpy as np
import scipy.io

EXERCISE = """%% Logistic regression
clear all; close all; clc
data = load('marks.txt');
load('start.mat');
X = [ones(rows(data), 1), data(:, 1:2)]; y = data(:, 3);
figure; hold on;
plot(X(y == 1, 2), X(y == 1, 3), 'k+', 'LineWidth', 2, 'MarkerSize', 7);
xlabel('\\theta_0'); legend('Passed', 'Location', 'NorthEast');
fprintf('Paused.\\n'); pause;
options = optimset('GradObj', 'on', 'MaxIter', 400);
[theta, J] = fminunc(@(t) cost(t, X, y), start, options);
fprintf(' %f \\n', theta);
u = linspace(-2, 2, 5);
for i = 1:5
  for j = 1:5
    z(i, j) = squash([1 u(i) u(j)] * theta);
  end
end
contour(u, u, z', [0.5 0.5], 'LineWidth', 2);
figure; surf(u, u, z);
"""
COST = """function [J, grad] = cost(theta, X, y)
h = squash(X * theta);
J = -mean(y .* log(h) + (1 - y) .* log(1 - h));
grad = X' * (h - y) / rows(X);
"""
SQUASH = "function g = squash(z)\ng = zeros(size(z));\ng = 1 ./ (1 + exp(-z));\n"


def test_exercise_is_verified_and_runs_from_any_directory(translate, tmp_path):
    rng = np.random.default_rng(0)
    marks = rng.normal(size=(40, 2))
    passed = marks.sum(axis=1) + rng.normal(size=40) > 0
    np.savetxt(tmp_path / "marks.txt", np.column_stack([marks, passed]), delimiter=",")
    scipy.io.savemat(tmp_path / "start.mat", {"start": np.zeros((3, 1))})

    translation = translate(exercise=EXERCISE, cost=COST, squash=SQUASH)

    assert translation.verified, translation
    assert [path.name for path in translation.files] == ["exercise.py", "cost.py", "squash.py"]
    assert translation.files[2].read_text().count("def ") == 1
    relative_deviations = {
        deviation.name: deviation.relative for deviation in translation.deviations
    }
    assert 0 < relative_deviations["theta"] < 0.01
    assert "X" not in relative_deviations
    assert "SciPy replaces fminunc" in str(translation)
    (tmp_path / "marks.txt").unlink()
    command = [sys.executable, str(translation.files[0])]
    process = subprocess.run(command, env={**os.environ, "MPLBACKEND": "Agg"}, capture_output=True)
    assert process.returncode == 0, process.stderr
    assert process.stdout.startswith(b"Paused.")


def test_script_may_define_functions_and_display_values(translate):
    source = (
        "1;\nfunction y = twice(x)\n  y = 2 * x;\nend\nv = twice([1 2.5])\nfor k = 1:2, v(k), end\n"
    )
    translation = translate(shown=source)
    assert translation.verified, translation


def test_functions_on_an_added_path_are_translated_and_profiled(translate, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "squash.m").write_text(SQUASH)
    translation = translate(main="addpath('lib');\ny = squash([1 2]);\n")
    assert translation.verified, translation
    assert [path.name for path in translation.files] == ["main.py", "squash.py"]
    assert translation.unreached_lines == {}


def test_irregular_data_file_loads_as_in_octave(translate, tmp_path):
    (tmp_path / "data.txt").write_bytes(b"% marks\r\n1.5,2,\r\n  \r\n4, 5.25,\r\n")
    translation = translate(main="A = load('data.txt');\n")
    assert translation.verified, translation


def test_a_script_may_read_lines_time_itself_and_return_early(translate, tmp_path):
    (tmp_path / "films.txt").write_bytes(b"1 Up\n2 Am\xe9lie\n")
    source = """tic; steps = {@sin, @cos}; names = {};
fid = fopen('films.txt'); line = fgetl(fid);
while ischar(line)
  [number, name] = strtok(line, ' '); names{end + 1} = name(2:end); line = fgetl(fid);
end
fclose(fid); seconds = toc; minutes = seconds / 60;
quiver(0, 0, 1, numel(names));
if numel(names) == 2, return; end
names = {};
"""
    translation = translate(s=source)
    assert translation.verified, translation
    assert translation.unreached_lines == {"s.m": [9]}


def test_a_script_may_read_until_the_end_of_a_file(translate, tmp_path):
    (tmp_path / "ended.txt").write_text("a\n\nbc\n")
    (tmp_path / "open.txt").write_text("a\nbc")
    loop = "f = fopen('%s.txt'); while ~feof(f), got{end + 1} = fgetl(f); end; fclose(f);\n"
    translation = translate(s="got = {};\n" + loop % "ended" + loop % "open")
    assert translation.verified, translation


RESIDUES = """S = [4 1 0 2; 1 -3 2 0; 5 1 6 1; 0 2 1 9];
inverse = inv(S);
identity = S * inverse;
H = 1 ./ ((1:5)' + (0:4));
ill_conditioned = H * inv(H);
rotation = expm([0 -pi/2; pi/2 0]);
x = [0.1 0.2 0.3 0.7];
moments = [mean(x - mean(x)), std(x)];
state = [2.4e25, 300 - 273.15];
"""


def test_rounding_residues_in_a_script_are_verified(translate):
    translation = translate(demo=RESIDUES)
    assert translation.verified, translation


def test_small_element_beside_a_large_one_is_compared_in_a_script(translate, inject_fault):
    inject_fault("300 - 273.15", "300 - 273.1501")
    assert "state(2)" in translate(demo=RESIDUES).difference
