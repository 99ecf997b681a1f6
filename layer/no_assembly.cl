// Takes the card's inline assembly out, so that a program's other kernels can be built. A kernel
// that had some is not executed.
static inline __attribute__((unused)) void __ka_assembly(void) {}
#define __ka_assembly(...) ((void)0)
#define asm __ka_assembly
#define __asm __ka_assembly
#define __asm__ __ka_assembly
#define volatile(...) ()
#define __volatile(...) ()
#define __volatile__(...) ()
