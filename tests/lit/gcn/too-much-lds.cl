// A group may have 32 KiB on GCN 1 and 64 KiB later. The other card's row still prints.
// RUN: kanalyze %s --gpu hd7970,vega64 --local 256 --format json | FileCheck %s

// CHECK: "gpu": "vega64"
// CHECK: "lds_bytes": 40000
// CHECK: (40000) exceeds limit (32768)
kernel void shuffle_all(global int *p) {
    local int table[10000];
    table[get_local_id(0)] = p[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    p[1] = table[p[2]];
}
