// Interval arithmetic. Over a narrow interval a function is as good as monotonic, so its bounds lie
// at the corners; an interval that grows wide is given up.
#include "isa/vliw/expression/bounds.h"

#include <math.h>

// A few units in a float's last place, for each operand and each result.
static const double ROUNDING = 0x1p-21;
static const double WIDE = 0.01, LARGEST = 1e30, SMALLEST = 1e-30;

static const ValueBounds UNDECIDED = {NAN, NAN, NAN};

static double compute(FormulaOperation operation, double a, double b, double c) {
    static double (*const functions[FORMULA_OPERATION_COUNT])(double) = {
        [FORMULA_SIN] = sin,   [FORMULA_COS] = cos,     [FORMULA_TAN] = tan,
        [FORMULA_EXP] = exp,   [FORMULA_EXP2] = exp2,   [FORMULA_EXP10] = exp10,
        [FORMULA_LOG] = log,   [FORMULA_LOG2] = log2,   [FORMULA_LOG10] = log10,
        [FORMULA_SQRT] = sqrt, [FORMULA_ABS] = fabs,    [FORMULA_FLOOR] = floor,
        [FORMULA_CEIL] = ceil, [FORMULA_TRUNC] = trunc, [FORMULA_RINT] = rint,
    };
    switch (operation) {
    case FORMULA_NEGATE:
        return -a;
    case FORMULA_OR:
        return a != 0 || b != 0;
    case FORMULA_AND:
        return a != 0 && b != 0;
    case FORMULA_EQUAL:
        return a == b;
    case FORMULA_NOT_EQUAL:
        return a != b;
    case FORMULA_AT_MOST:
    case FORMULA_STEP:
        return a <= b;
    case FORMULA_AT_LEAST:
        return a >= b;
    case FORMULA_LESS:
        return a < b;
    case FORMULA_GREATER:
        return a > b;
    case FORMULA_ADD:
        return a + b;
    case FORMULA_SUBTRACT:
        return a - b;
    case FORMULA_MULTIPLY:
        return a * b;
    case FORMULA_DIVIDE:
        return a / b;
    case FORMULA_POW: // as powr, which has no negative base
        return a > 0 ? pow(a, b) : NAN;
    case FORMULA_RSQRT:
        return 1 / sqrt(a);
    case FORMULA_RCP:
        return 1 / a;
    case FORMULA_MIN:
        return fmin(a, b);
    case FORMULA_MAX:
        return fmax(a, b);
    case FORMULA_FRACT:
        return a - floor(a);
    case FORMULA_SATURATE:
        return fmin(fmax(a, 0), 1);
    case FORMULA_CLAMP:
        return fmin(fmax(a, b), c);
    case FORMULA_MAD:
    case FORMULA_FMA:
        return a * b + c;
    case FORMULA_MIX:
        return a + (b - a) * c;
    default:
        return functions[operation](a);
    }
}

static ValueBounds widened(ValueBounds bounds, double least_size) {
    double margin = ROUNDING * (fmax(fabs(bounds.low), fabs(bounds.high)) + least_size);
    return (ValueBounds){bounds.low - margin, bounds.high + margin, NAN};
}

static ValueBounds at_corners(FormulaOperation operation, const ValueBounds operands[3]) {
    ValueBounds bounds = {INFINITY, -INFINITY, NAN};
    for (int corner = 0; corner < 1 << formula_info(operation)->operand_count; corner++) {
        double value = compute(operation, corner & 1 ? operands[0].high : operands[0].low,
                               corner & 2 ? operands[1].high : operands[1].low,
                               corner & 4 ? operands[2].high : operands[2].low);
        if (!(fabs(value) < LARGEST) || (value != 0 && fabs(value) < SMALLEST))
            return UNDECIDED;
        bounds = (ValueBounds){fmin(bounds.low, value), fmax(bounds.high, value), NAN};
    }
    return bounds;
}

// Where something may happen between the corners that none of them shows.
static bool corners_mislead(FormulaOperation operation, ValueBounds a, ValueBounds b) {
    if (operation == FORMULA_EQUAL || operation == FORMULA_NOT_EQUAL)
        return a.low <= b.high && b.low <= a.high && (a.low < a.high || b.low < b.high);
    bool repeats =
        operation == FORMULA_FRACT || (operation >= FORMULA_SIN && operation <= FORMULA_TAN);
    return repeats && a.high - a.low > WIDE / 10;
}

// Small multiples of a small power of two: floats add and multiply a few of them without rounding.
static bool is_round(double value) {
    return fabs(value) <= 256 && value * 8 == floor(value * 8);
}

// Without this, floor(2 * floor(x)) would be on a step for every x.
static double exact_value(const FormulaNode *node, const ValueBounds *earlier) {
    FormulaOperation operation = node->operation;
    if (operation != FORMULA_MAD && operation != FORMULA_FMA && operation != FORMULA_FRACT &&
        (operation < FORMULA_ADD || operation > FORMULA_MULTIPLY))
        return NAN;
    double operands[3] = {0};
    for (int i = 0; i < formula_info(operation)->operand_count; i++) {
        operands[i] = earlier[node->operands[i]].exact;
        if (!is_round(operands[i]))
            return NAN;
    }
    return compute(operation, operands[0], operands[1], operands[2]);
}

static ValueBounds bounds_of(const FormulaNode *node, const ValueBounds *earlier) {
    FormulaOperation operation = node->operation;
    const FormulaOperationInfo *info = formula_info(operation);
    if (operation == FORMULA_CHOOSE) {
        double test = earlier[node->operands[0]].low;
        return isnan(test) ? UNDECIDED : earlier[node->operands[test != 0 ? 1 : 2]];
    }
    // An angle is rounded as a fraction of a turn.
    bool is_angle = operation >= FORMULA_SIN && operation <= FORMULA_TAN;
    ValueBounds operands[3] = {0};
    for (int i = 0; i < info->operand_count; i++) {
        operands[i] = earlier[node->operands[i]];
        // A sum or a product keeps the margins, as it may be regrouped with its operands' terms.
        if (info->is_exact && operation != FORMULA_NEGATE && !isnan(operands[i].exact))
            operands[i].low = operands[i].high = operands[i].exact;
        if (isnan(operands[i].low))
            return UNDECIDED;
        if (!info->is_exact)
            operands[i] = widened(operands[i], is_angle ? M_PI : 0);
    }
    double exact = exact_value(node, earlier);
    if (operation == FORMULA_FRACT && !isnan(exact))
        return (ValueBounds){exact, exact, exact};
    if (corners_mislead(operation, operands[0], operands[1]))
        return UNDECIDED;
    ValueBounds bounds = at_corners(operation, operands);
    if (operation == FORMULA_ABS && operands[0].low < 0 && operands[0].high > 0)
        bounds.low = 0;
    if (!info->is_exact)
        bounds = widened(bounds, is_angle);
    bounds.exact = bounds.low == bounds.high ? bounds.low : exact;
    return bounds.high - bounds.low <= WIDE * (1 + fmin(fabs(bounds.low), fabs(bounds.high)))
               ? bounds
               : UNDECIDED;
}

void formula_bounds(const Formula *formula, const float *inputs, ValueBounds *bounds) {
    for (int i = 0; i < formula->nodes.count; i++) {
        const FormulaNode *node = &formula->nodes.items[i];
        double value = node->operation == FORMULA_INPUT ? inputs[node->input] : node->number;
        bounds[i] = node->operation <= FORMULA_INPUT ? (ValueBounds){value, value, value}
                                                     : bounds_of(node, bounds);
    }
}
