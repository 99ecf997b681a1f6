.set first, 4
.macro square number
    v_mul_f32 v[first + \number], v0, v0
.endm
.text
squares:
.irp number, 0, 1, 2, 3
    square \number
.endr
    v_add_nc_u32 v1, v4, v7
    v_cmp_eq_u32 vcc_lo, v1, v0
    s_endpgm
