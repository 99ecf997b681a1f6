-- Settings as release 0.1 took them, with every key. Every later release must give them the same
-- meaning, so this file never changes: a new key gets a new folder beside this one.
local side = 2 ^ 10

return {
    custom_gpus = {
        half_tahiti = {
            like = "hd7970", name = "Half Tahiti", compute_units = 16, core_mhz = 1000,
            memory_gbps = 132, memory_bus_bits = 192, texture_units = 64, rops = 16, l2_kib = 384,
            last_level_cache_mib = 0,
        },
    },
    gpus = { "half_tahiti", "vliw4" },
    include_paths = { "shared" },
    forced_includes = { "shared/prelude.h" },
    options = { "-cl-mad-enable" },
    defines = { GAIN = "2.0f", TILE = 64, UNUSED = false },
    global_size = { side, side },
    local_size = "TILE",
    launch_cost = 20e-6,
    transfer_rate = 8,
    filter = "trilinear",
    quad_efficiency = 0.8,
    texels = { albedo = "rgba16f" },
    rule_files = { "lint/one-store.lua" },
    rules = { ["one-store"] = "note", ["poor-packing"] = "off", ["loop-overhead"] = false },
    budgets = {
        scratch_bytes = 0,
        occupancy = { percent = 10 },
        gprs = { { max = 64 }, { max = 16, gpus = "vliw4" } },
        stage = "compute",
    },
    kernels = {
        sum = {
            global_size = 65536, args = { n = 24 }, trips = { [9] = 5 }, taken = { [10] = 0.5 },
        },
    },
    files = {
        ["kernels/*.cl"] = {
            language = "opencl",
            stage = "compute",
            permutations = { ROUNDS = { 1, 2 } },
            kernels = { scale = { local_size = { 128 }, rules = { ["one-store"] = "warning" } } },
        },
    },
}
