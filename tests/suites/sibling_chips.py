"""Sibling chips share a compile, and still each gets just what it gets when it is asked alone."""
import json
import unittest

import harness
from workspace import Workspace

SIBLINGS = (("hd5870", "hd5770", "hd6870"), ("hd6870", "hd5770"), ("hd7970", "hd7870"))
# One kernel for each thing in which the chips differ, and one in which they don't.
KERNELS = """
kernel void plain(global float *out, float a) { out[get_global_id(0)] *= a; }
kernel void fused(global float *out, float a) { out[0] = fma(out[1], a, out[2]) * out[3] + a; }
kernel void divided(global float *out, int n) { out[0] = sqrt(out[1]) / out[2] + log(out[n]); }
kernel void expanded(global float *v) { v[0] = __builtin_expf(v[1]) * __builtin_logf(v[2]); }
kernel void angles(global float *out) { out[0] = sin(out[1]) * cos(out[2]); }
kernel void nested(global volatile int *out) {
    size_t i = get_global_id(0);
    if (out[i]) {
        if (out[i + 1]) { if (out[i + 2]) { out[0] = 1; } out[1] = 2; }
        out[2] = 3;
    }
}
"""
DOUBLES = "kernel void wide(global double *out) { out[0] = out[1] * out[2] + out[3]; }"


class Siblings(Workspace):
    def results(self, files, gpus):
        process = harness.run(*files, "--gpu", ",".join(gpus), "--isa", "-j1", "--format", "json")
        report = json.loads(process.stdout)
        self.assertTrue(report["results"], process.stderr)
        return {(each["gpu"], each["file"], each["kernel"]): each for each in report["results"]}

    def test_together_is_as_alone(self):
        files = [self.write("k.cl", KERNELS), self.write("d.cl", KERNELS + DOUBLES),
                 harness.SAMPLES / "matmul.cl", harness.SAMPLES / "lit.hlsl"]
        alone = {gpu: self.results(files, [gpu]) for gpu in set(sum(SIBLINGS, ()))}
        for gpus in SIBLINGS:
            self.assertEqual(self.results(files, gpus),
                             {key: result for gpu in gpus for key, result in alone[gpu].items()})

    def test_only_the_chip_with_the_erratum_works_around_it(self):
        results = self.results([self.write("k.cl", KERNELS)], ["hd6870", "hd5770"])
        pushes = {gpu: " PUSH\n" in result["isa"]
                  for (gpu, _, kernel), result in results.items() if kernel == "nested"}
        self.assertEqual(pushes, {"hd6870": True, "hd5770": False})


if __name__ == "__main__":
    unittest.main()
