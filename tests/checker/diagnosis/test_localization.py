"""The line is right even where no edit repairs the port."""

import pytest

from octport.checker.diagnosis.repair.search import Repair

ORIGINAL = """
    function result = f(branches, voltage, options)
      count = size(branches, 1);
      impedance = branches(:, 1) + 1j * branches(:, 2);
      admittance = 1 ./ impedance;
      current = admittance .* voltage;
      result.loss = abs(current) .^ 2 .* branches(:, 1);
      if norm(current) > options.limit
        scale = options.limit / norm(current);
        current = current * scale;
      end
      result.heat = cumsum(result.loss) / count;
      stress = 0;
      for k = 1:count
        stress = stress + hypot(result.heat(k), abs(current(k)));
      end
      result.stress = stress * options.factor;
    end
"""
PORT = """
    def f(lines, u, opt):
        n = lines.shape[0]
        z = lines[:, 0] + 1j * lines[:, 1]
        y = 1 / z
        i = y * u
        out = {}
        out["loss"] = np.abs(i) ** 2 * lines[:, 0]
        if np.linalg.norm(i) > opt["limit"]:
            s = opt["limit"] / np.linalg.norm(i)
            i = i * s
        out["heat"] = np.cumsum(out["loss"]) / n
        total = 0
        for k in range(n):
            total += np.hypot(out["heat"][k], abs(i[k]))
        out["stress"] = total * opt["factor"]
        return out
"""
CALL = "f([0.5 1.25; 0.75 2; 1.5 0.4], [1.1; 0.9; 1.3], struct('limit', 0.8, 'factor', 1.7))"


@pytest.fixture(autouse=True)
def disable_repair(monkeypatch):
    monkeypatch.setattr("octport.checker.diagnosis.diagnose.find_repair", lambda *_: Repair())


@pytest.mark.parametrize(
    ("correct", "faulty", "python_line", "octave_line"),
    [
        ("np.abs(i) ** 2", "np.real(i * i)", 8, 6),
        ('np.linalg.norm(i) > opt["limit"]', 'np.abs(i).min() > opt["limit"]', 9, 7),
        ('np.cumsum(out["loss"]) / n', 'np.cumsum(out["loss"][::-1]) / n', 12, 11),
    ],
)
def test_struct_fields_and_conditions(diagnose, correct, faulty, python_line, octave_line):
    result = diagnose(ORIGINAL, PORT.replace(correct, faulty), CALL).data()

    assert (result["python"]["line"], result["octave"]["line"]) == (python_line, octave_line)
