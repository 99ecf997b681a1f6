#version 450
// RUN: kanalyze %s --gpu rx480 --format isa | FileCheck %s --check-prefixes CHECK,GCN
// RUN: kanalyze %s --gpu rx7900xtx --format isa | FileCheck %s --check-prefixes CHECK,RDNA3

// CHECK-DAG: buffer_load_format_xyz v
// CHECK-DAG: buffer_load_format_xy v
// CHECK-DAG: exp pos0 {{.*}} done
// GCN-DAG: exp param0 v{{[0-9]+}}, v{{[0-9]+}}, off, off
// RDNA3-DAG: buffer_store_b
layout(binding = 0) uniform Camera { mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 coordinate;
layout(location = 5) out vec2 passed;

void main() {
    gl_Position = projection * vec4(position, 1);
    passed = coordinate;
}
