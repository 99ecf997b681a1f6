// The rules of fetch clauses, stores and exports.
#include "isa/vliw/checker/check.h"
#include "isa/vliw/listing/printer.h"

enum { MAX_FETCH_OFFSET = 65535 };

static void check_register_use(VliwChecker *check, VliwRegisterUse use, Location location) {
    if (!use.channels || (use.gpr >= 0 && use.gpr < VLIW_MAX_GPRS))
        return;
    const char *name = vliw_register_name(check->arena, use.gpr);
    if (name[0] == 'T')
        check_fail(check, VLIW_RULE_TEMPORARIES, location,
                   "%s is a clause temporary, which exists only inside an ALU clause: fetches, "
                   "stores and exports need an R register",
                   name);
    else
        check_fail(check, VLIW_RULE_REGISTERS, location, "there is no register %s", name);
}

static void check_load(VliwChecker *check, const VliwFetch *fetch, bool awaits_acknowledgement) {
    int bytes = fetch->element_bytes;
    if (fetch->elements < 1 || fetch->elements > 4 || (bytes != 1 && bytes != 2 && bytes != 4))
        check_fail(check, VLIW_RULE_MEMORY_OPERANDS, fetch->location,
                   "a fetch reads 1 to 4 elements of 1, 2 or 4 bytes");
    if (fetch->offset < 0 || (fetch->opcode == FETCH_VFETCH && fetch->offset > MAX_FETCH_OFFSET))
        check_fail(check, VLIW_RULE_MEMORY_OPERANDS, fetch->location,
                   "a fetch's offset has 16 bits, from 0 to %d; add %d to the address instead",
                   MAX_FETCH_OFFSET, fetch->offset);
    if (fetch->opcode == FETCH_VFETCH && fetch->resource == VLIW_RESOURCE_RETURN &&
        awaits_acknowledgement)
        check_fail(check, VLIW_RULE_FETCH_ORDER, fetch->location,
                   "what an atomic returns can be fetched only after a WAIT_ACK");
}

static void check_independent(VliwChecker *check, int index) {
    const VliwFetch *fetches = check->cf->fetches.items;
    VliwRegisterUse reads = vliw_fetch_reads(&fetches[index]);
    for (int i = 0; i < index && i < VLIW_FETCH_CLAUSE_LENGTH; i++) {
        VliwRegisterUse writes = vliw_fetch_writes(&fetches[i]);
        if (writes.gpr == reads.gpr && writes.channels & reads.channels) {
            check_fail(
                check, VLIW_RULE_FETCH_ORDER, fetches[index].location,
                "this fetch reads R%d, which an earlier fetch of its clause writes: a clause's "
                "fetches are all under way at once, so it needs a clause of its own",
                reads.gpr);
            return;
        }
    }
}

void check_fetch_clause(VliwChecker *check, bool awaits_acknowledgement) {
    const VliwCf *clause = check->cf;
    if (clause->fetches.count < 1 || clause->fetches.count > VLIW_FETCH_CLAUSE_LENGTH)
        check_fail(check, VLIW_RULE_CLAUSE_SIZE, clause->location,
                   "a fetch clause holds 1 to %d fetches, and this one has %d",
                   VLIW_FETCH_CLAUSE_LENGTH, clause->fetches.count);
    for (int i = 0; i < clause->fetches.count; i++) {
        const VliwFetch *fetch = &clause->fetches.items[i];
        check_register_use(check, vliw_fetch_reads(fetch), fetch->location);
        check_register_use(check, vliw_fetch_writes(fetch), fetch->location);
        check_independent(check, i);
        if (vliw_fetch_is_load(fetch->opcode))
            check_load(check, fetch, awaits_acknowledgement);
    }
}

void check_store(VliwChecker *check) {
    const VliwCf *cf = check->cf;
    VliwCfReads reads = vliw_cf_reads(check->program, cf);
    check_register_use(check, reads.address, cf->location);
    check_register_use(check, reads.data, cf->location);
    if (cf->kind == CF_EXPORT || cf->kind == CF_WRITE_SCRATCH)
        return;
    if (cf->store.rat < 0 || cf->store.rat >= VLIW_RATS)
        check_fail(check, VLIW_RULE_MEMORY_OPERANDS, cf->location,
                   "there is no RAT(%d): a kernel writes through RAT(0) to RAT(%d)", cf->store.rat,
                   VLIW_RATS - 1);
    if (cf->store.index_gpr < 0)
        check_fail(check, VLIW_RULE_MEMORY_OPERANDS, cf->location,
                   "a store needs a register for its address");
}
