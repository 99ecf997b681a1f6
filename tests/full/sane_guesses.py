"""With no options, real kernels get guesses under which they work, on buffers that fit a card."""
import unittest

import corpus
import harness


class SaneGuesses(unittest.TestCase):
    def test_darktable_and_ufo(self):
        results = [result for file in corpus.darktable() + corpus.ufo()
                   for result in harness.report(file.path, *file.options, "--gpu", "hd7970",
                                                "--transfer-rate", 1)["results"]]
        timed = [result for result in results if result["seconds"] is not None]
        self.assertGreater(len(timed), 0.99 * len(results))
        for result in timed:
            with self.subTest(file=result["file"], kernel=result["kernel"]):
                self.assertLess(result["transfer_seconds"], 4.3)  # in and out, at 1 GB/s
                self.assertLess(result["seconds"], 300)
                # A kernel that a guessed bound turns away stores nothing, with no data to blame.
                options = {guess["option"] for guess in result["guesses"]}
                if result["write"] and options & {"--arg", "--taken", "--trips"} == {"--arg"}:
                    self.assertGreater(result["counters"]["VWriteInsts"], 0)


if __name__ == "__main__":
    unittest.main()
