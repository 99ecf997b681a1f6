// The chips, as initialisers of a Gpu's fields, for cards.c alone. Each is made of its family,
// which holds what an architecture's chips share, and of what is its own.
#pragma once

// clang-format off

// (name, L2 KiB, last-level MiB, the rate of doubles)
#define CHIP(chip_name, l2, last_level, doubles)                                                   \
    .chip = (chip_name), .l2_kib = (l2), .last_level_cache_mib = (last_level),                     \
    .fp64_ratio = (doubles), .target.has_doubles = (doubles) > 0

#define FAST_FMA .target.has_fma = true, .target.has_fast_fma = true
#define SLOW_FMA .target.has_fma = true
#define GRAPHICS .target.has_images = true, .target.has_graphics = true
#define PUSH_ERRATUM .target.has_push_erratum = true
#define FAST_MULTIPLY .has_fast_integer_multiply = true
#define APU .shares_host_memory = true

// (LLVM's name, wavefront size, largest group, LDS banks, wavefront pool)
#define TERASCALE(architecture, number, llvm_name, wave, group, banks, pool)                       \
    .target.name = (llvm_name), .target.arch = (architecture), .target.wave_size = (wave),         \
    .generation = GENERATION_TERASCALE##number, .target.generation = GENERATION_TERASCALE##number, \
    .target.max_group_size = (group), .target.max_lds_bytes = 32768, GRAPHICS,                     \
    .simd_lanes = (wave) / 4, .lds_kib = 32, .lds_banks = (banks), .l1_kib = 8,                    \
    .wavefront_pool = (pool)
#define VLIW5(...) TERASCALE(ARCH_VLIW5, 2, __VA_ARGS__)
#define VLIW4(...) TERASCALE(ARCH_VLIW4, 3, __VA_ARGS__)

#define AMDGCN(architecture, hardware, code, llvm_name, first_cache_kib)                           \
    .target.name = (llvm_name), .target.arch = (architecture),                                     \
    .generation = GENERATION_##hardware, .target.generation = GENERATION_##code,                   \
    .target.wave_size = (architecture) == ARCH_RDNA ? 32 : 64, .target.max_group_size = 1024,      \
    .target.max_lds_bytes = GENERATION_##code == GENERATION_GCN1 ? 32768 : 65536,                  \
    .target.has_halves = true, .simd_lanes = (architecture) == ARCH_RDNA ? 32 : 16,                \
    .lds_kib = 64, .lds_banks = 32, .l1_kib = (first_cache_kib)
#define GCN(number, llvm_name) AMDGCN(ARCH_GCN, GCN##number, GCN##number, llvm_name, 16), GRAPHICS
#define POLARIS AMDGCN(ARCH_GCN, GCN4, GCN3, "gfx803", 16), GRAPHICS, SLOW_FMA
#define RDNA(number, llvm_name)                                                                    \
    AMDGCN(ARCH_RDNA, RDNA##number, RDNA##number, llvm_name, (number) < 3 ? 16 : 32), GRAPHICS,    \
    FAST_FMA
#define CDNA(number, llvm_name)                                                                    \
    AMDGCN(ARCH_CDNA, CDNA##number, CDNA##number, llvm_name, (number) < 3 ? 16 : 32), FAST_FMA,    \
    .target.has_images = (number) < 3

#define CEDAR   CHIP("Cedar", 128, 0, 0), VLIW5("cedar", 32, 128, 16, 192), PUSH_ERRATUM
#define ZACATE  CHIP("Zacate (Palm)", 64, 0, 0), VLIW5("cedar", 32, 256, 16, 192), PUSH_ERRATUM, APU
#define REDWOOD CHIP("Redwood", 256, 0, 0), VLIW5("redwood", 64, 256, 16, 248), PUSH_ERRATUM
#define JUNIPER CHIP("Juniper", 256, 0, 0), VLIW5("juniper", 64, 256, 32, 248)
#define CYPRESS CHIP("Cypress", 512, 0, 1.0 / 5), VLIW5("cypress", 64, 256, 32, 496), FAST_FMA
#define CAICOS  CHIP("Caicos", 128, 0, 0), VLIW5("caicos", 64, 256, 16, 192), PUSH_ERRATUM
#define TURKS   CHIP("Turks", 256, 0, 0), VLIW5("turks", 64, 256, 32, 248), PUSH_ERRATUM
#define BARTS   CHIP("Barts", 512, 0, 0), VLIW5("barts", 64, 256, 32, 496), PUSH_ERRATUM

#define CAYMAN_CORE(pool) VLIW4("cayman", 64, 256, 32, pool), FAST_FMA, PUSH_ERRATUM
#define CAYMAN  CHIP("Cayman", 512, 0, 1.0 / 4), CAYMAN_CORE(512)
#define TRINITY CHIP("Trinity (Aruba)", 128, 0, 1.0 / 16), CAYMAN_CORE(256), APU

#define CAPE_VERDE      CHIP("Cape Verde", 512, 0, 1.0 / 16), GCN(1, "gfx601"), SLOW_FMA
#define PITCAIRN_AS(name) CHIP(name, 512, 0, 1.0 / 16), GCN(1, "gfx601"), SLOW_FMA
#define PITCAIRN        PITCAIRN_AS("Pitcairn")
#define CURACAO         PITCAIRN_AS("Curacao (Pitcairn)")
#define TAHITI          CHIP("Tahiti", 768, 0, 1.0 / 4), GCN(1, "gfx600"), FAST_FMA
#define BONAIRE         CHIP("Bonaire", 256, 0, 1.0 / 16), GCN(2, "gfx704"), SLOW_FMA
#define HAWAII_AS(name, llvm_name, doubles)                                                        \
    CHIP(name, 1024, 0, doubles), GCN(2, llvm_name), FAST_FMA, FAST_MULTIPLY
#define HAWAII          HAWAII_AS("Hawaii", "gfx702", 1.0 / 8)
#define HAWAII_FIREPRO  HAWAII_AS("Hawaii", "gfx701", 1.0 / 2)
#define GRENADA         HAWAII_AS("Grenada (Hawaii)", "gfx702", 1.0 / 8)
#define ANTIGUA         CHIP("Antigua (Tonga)", 512, 0, 1.0 / 16), GCN(3, "gfx802"), SLOW_FMA
#define FIJI            CHIP("Fiji", 2048, 0, 1.0 / 16), GCN(3, "gfx803"), SLOW_FMA
#define POLARIS10       CHIP("Polaris 10", 2048, 0, 1.0 / 16), POLARIS
#define POLARIS11       CHIP("Polaris 11", 1024, 0, 1.0 / 16), POLARIS
#define POLARIS20       CHIP("Polaris 20", 2048, 0, 1.0 / 16), POLARIS
#define VEGA10          CHIP("Vega 10", 4096, 0, 1.0 / 16), GCN(5, "gfx900"), FAST_FMA
#define VEGA20(doubles) CHIP("Vega 20", 4096, 0, doubles), GCN(5, "gfx906"), FAST_FMA, FAST_MULTIPLY

#define NAVI10             CHIP("Navi 10", 4096, 0, 1.0 / 16), RDNA(1, "gfx1010")
#define NAVI14             CHIP("Navi 14", 2048, 0, 1.0 / 16), RDNA(1, "gfx1012")
#define NAVI21             CHIP("Navi 21", 4096, 128, 1.0 / 16), RDNA(2, "gfx1030")
#define NAVI22             CHIP("Navi 22", 3072, 96, 1.0 / 16), RDNA(2, "gfx1031")
#define NAVI23             CHIP("Navi 23", 2048, 32, 1.0 / 16), RDNA(2, "gfx1032")
#define VAN_GOGH           CHIP("Van Gogh", 1024, 0, 1.0 / 16), RDNA(2, "gfx1033"), APU
#define NAVI31(last_level) CHIP("Navi 31", 6144, last_level, 1.0 / 64), RDNA(3, "gfx1100")
#define NAVI32             CHIP("Navi 32", 4096, 64, 1.0 / 64), RDNA(3, "gfx1101")
#define NAVI33             CHIP("Navi 33", 2048, 32, 1.0 / 64), RDNA(3, "gfx1102")
#define NAVI48             CHIP("Navi 48", 8192, 64, 1.0 / 64), RDNA(4, "gfx1201")

#define ARCTURUS      CHIP("Arcturus", 8192, 0, 1.0 / 2), CDNA(1, "gfx908"), FAST_MULTIPLY
#define ALDEBARAN     CHIP("Aldebaran", 8192, 0, 1.0), CDNA(2, "gfx90a")
#define AQUA_VANJARAM CHIP("Aqua Vanjaram", 32768, 256, 1.0 / 2), CDNA(3, "gfx942")

// clang-format on
