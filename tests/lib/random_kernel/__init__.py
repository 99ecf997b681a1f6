"""Random OpenCL kernels, run in the emulator and compared with the host's C compiler.

    tree.py         a kernel as a tree that prints as OpenCL and as C
    expressions.py  random values, none of which has undefined behaviour
    statements.py   random control flow around them
    generate.py     a whole kernel from a seed
    oracle.py       runs both versions, and compares them; host.h is OpenCL's part in the C version
    shrink.py       cuts a failing kernel down
    __main__.py     the command line: PYTHONPATH=tests/lib python3 -m random_kernel --help
"""
