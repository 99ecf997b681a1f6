return { gpus = { "hd5870", "hd7970", "rx6800xt" } }
