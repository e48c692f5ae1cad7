import numpy as np
import quantkern

weight = np.random.default_rng(0).normal(size=(64, 256)).astype(np.float32)
x = np.linspace(-1, 1, 256, dtype=np.float32)

q = quantkern.quantize(weight, "int8", axis=0)  # a scale for each row
print(q.codes.dtype, q.scales.shape, f"{abs(q.dequantize() - weight).max():.3f}")

y = quantkern.Linear(weight, "q4_K")(x)  # 4.5 bits a weight
print(y.shape, f"{np.corrcoef(y, weight @ x)[0, 1]:.3f}")

observer = quantkern.Observer("percentile", percentile=99)
for row in weight:
    observer.observe(row)
low, high = observer.range()
print(f"{low:.2f} {high:.2f}")
