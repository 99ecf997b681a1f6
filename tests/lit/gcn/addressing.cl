// RUN: kanalyze %s --gpu hd7870 --format isa | FileCheck %s --check-prefixes CHECK,GCN1
// RUN: kanalyze %s --gpu rx6800xt --format isa | FileCheck %s --check-prefixes CHECK,RDNA

// GCN 1 takes one 32-bit offset for both buffers, with the neighbour's distance in the instruction.
// The gain has one address for all threads, so the scalar unit loads it, even after a store.
// GCN1-NOT: _b64 v
// GCN1-DAG: buffer_load_dword v{{[0-9]+}}, [[OFFSET:v[0-9]+]], {{.*}} offen{{$}}
// GCN1-DAG: buffer_load_dword v{{[0-9]+}}, [[OFFSET]], {{.*}} offen offset:400
// GCN1: buffer_store_dword v{{[0-9]+}}, [[OFFSET]],
// RDNA-COUNT-2: global_load_dword v
// CHECK-NOT: {{buffer|global}}_load
// CHECK: s_endpgm
kernel void scale(global float *out, global float *first, global const float *restrict in,
                  global const float *restrict gains) {
    size_t id = get_global_id(0);
    first[id] = in[id] + in[id + 100];
    out[id] = gains[get_group_id(0)];
}
