// The atomics' other names.
#pragma once

#include <kanalyze/atomics.hip>

// The scope makes no difference to the count of instructions.
#define __KA_ALIAS(alias, name)                                                                    \
    template <class... Operands> __KA_DEVICE auto alias(Operands... operands) {                    \
        return name(operands...);                                                                  \
    }
#define __KA_SCOPES(name) __KA_ALIAS(name##_block, name) __KA_ALIAS(name##_system, name)
__KA_SCOPES(atomicAdd) __KA_SCOPES(atomicSub) __KA_SCOPES(atomicMin) __KA_SCOPES(atomicMax)
__KA_SCOPES(atomicAnd) __KA_SCOPES(atomicOr) __KA_SCOPES(atomicXor) __KA_SCOPES(atomicExch)
__KA_SCOPES(atomicCAS) __KA_SCOPES(atomicInc) __KA_SCOPES(atomicDec)
__KA_ALIAS(unsafeAtomicAdd, atomicAdd) __KA_ALIAS(safeAtomicAdd, atomicAdd)
__KA_ALIAS(atomicAddNoRet, atomicAdd)
