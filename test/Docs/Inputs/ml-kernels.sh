python3 - <<'PY'
import numpy as np
for name, shape in {"a": (128, 64), "b": (64, 256), "c": (128, 256)}.items():
    np.save(name, np.ones(shape, "f4"))
PY
