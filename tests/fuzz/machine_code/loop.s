.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.globl roots
roots:
    v_mov_b32 v1, 0
    s_cmp_eq_u32 s0, 0
    s_cbranch_scc1 done
again:
    v_cmp_lt_f32 vcc, v0, v1
    s_cbranch_vccz next
    v_add_f32 v1, v0, v1
    v_sqrt_f32 v1, v1
next:
    s_sub_u32 s0, s0, 1
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 again
done:
    global_store_dword v0, v1, s[2:3]
    s_endpgm
