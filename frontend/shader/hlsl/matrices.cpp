// GLSL has neither matrices of integers nor swizzles such as m._11_22, and glslang's generator
// crashes or gives up on them. It also takes HLSL's `*` on matrices for GLSL's, the matrix product.
// Here all three become operations on the matrix's vectors. A node can't be swapped for one of
// another class, so each turns into an assignment to a new variable.
#include "frontend/shader/hlsl/matrices.h"

#include <glslang/MachineIndependent/localintermediate.h>

namespace {

using namespace glslang;

// What `op=` applies; EOpNull if it is no such assignment.
TOperator applied_by(TOperator op) {
    static const TOperator pairs[][2] = {{EOpAddAssign, EOpAdd},
                                         {EOpSubAssign, EOpSub},
                                         {EOpMulAssign, EOpMul},
                                         {EOpMatrixTimesScalarAssign, EOpMul},
                                         {EOpMatrixTimesMatrixAssign, EOpMul},
                                         {EOpDivAssign, EOpDiv},
                                         {EOpModAssign, EOpMod},
                                         {EOpAndAssign, EOpAnd},
                                         {EOpInclusiveOrAssign, EOpInclusiveOr},
                                         {EOpExclusiveOrAssign, EOpExclusiveOr},
                                         {EOpLeftShiftAssign, EOpLeftShift},
                                         {EOpRightShiftAssign, EOpRightShift}};
    for (const auto &pair : pairs)
        if (pair[0] == op)
            return pair[1];
    return EOpNull;
}

// Of a matrix and a scalar or another matrix.
bool is_product(TOperator op) {
    return op == EOpMatrixTimesScalar || op == EOpMatrixTimesMatrix;
}

bool works_on_components(TOperator op) {
    for (TOperator candidate : {EOpAdd, EOpSub, EOpMul, EOpDiv, EOpMod, EOpAnd, EOpInclusiveOr,
                                EOpExclusiveOr, EOpLeftShift, EOpRightShift})
        if (candidate == op)
            return true;
    return false;
}

class Splitter : public TIntermTraverser {
  public:
    Location comparison{};

    explicit Splitter(TIntermediate &tree) : TIntermTraverser(false, false, true), tree(tree) {}

    bool visitBinary(TVisit, TIntermBinary *node) override {
        place = node->getLoc();
        steps = nullptr;
        if (node->getOp() == EOpMatrixSwizzle)
            gather(node);
        else if (node->getOp() >= EOpEqual && node->getOp() <= EOpGreaterThanEqual &&
                 (node->getLeft()->isMatrix() || node->getRight()->isMatrix()))
            comparison = location();
        else if (node->isMatrix() && needs_splitting(node))
            split(node);
        return true;
    }

  private:
    TIntermediate &tree;
    long long next_id = 1LL << 40; // beyond the parser's
    TSourceLoc place{};
    TIntermAggregate *steps = nullptr; // what comes before the node's new value

    Location location() const {
        return {place.getFilenameStr(), place.line, 0};
    }

    // operators.c has made `(0, mul(a, b))` of each call.
    bool is_call_of_mul() {
        const TIntermAggregate *parent = getParentNode()->getAsAggregate();
        return parent && parent->getOp() == EOpComma &&
               parent->getSequence()[0]->getAsConstantUnion();
    }

    bool needs_splitting(const TIntermBinary *node) {
        if (node->getOp() == EOpMatrixTimesMatrix)
            return !is_call_of_mul();
        return node->getOp() == EOpMatrixTimesMatrixAssign || node->isIntegerDomain();
    }

    TIntermTyped *variable_like(const TIntermTyped *value) {
        auto *variable = new TIntermSymbol(next_id++, "", value->getType());
        variable->getQualifier().makeTemporary();
        variable->setLoc(place);
        return variable;
    }

    // An operand is worked out once, however many of its parts are used.
    TIntermTyped *evaluated(TIntermTyped *value) {
        TIntermTyped *variable = variable_like(value);
        steps = tree.growAggregate(
            steps, tree.addBinaryNode(EOpAssign, variable, value, place, variable->getType()));
        return variable;
    }

    TIntermTyped *part(TIntermTyped *whole, int index) {
        TIntermTyped *result =
            tree.addIndex(EOpIndexDirect, whole, tree.addConstantUnion(index, place), place);
        result->setType(TType(whole->getType(), 0));
        return result;
    }

    void assign(TIntermBinary *node, TIntermTyped *destination, TIntermAggregate *parts) {
        const TType &type = variable_like(node)->getType();
        steps = tree.growAggregate(
            steps,
            tree.setAggregateOperator(parts, tree.mapTypeToConstructorOp(type), type, place));
        node->setOp(EOpAssign);
        node->setLeft(destination);
        node->setRight(tree.setAggregateOperator(steps, EOpComma, type, place));
    }

    void gather(TIntermBinary *node) {
        const TIntermSequence &indices = node->getRight()->getAsAggregate()->getSequence();
        auto index = [&](size_t i) {
            return indices[i]->getAsConstantUnion()->getConstArray()[0].getIConst();
        };
        TIntermTyped *matrix = evaluated(node->getLeft());
        TIntermAggregate *parts = nullptr;
        for (size_t i = 0; i + 1 < indices.size(); i += 2)
            parts = tree.growAggregate(parts, part(part(matrix, index(i)), index(i + 1)));
        assign(node, variable_like(node), parts);
    }

    void split(TIntermBinary *node) {
        bool updates = applied_by(node->getOp()) != EOpNull;
        TOperator op = updates ? applied_by(node->getOp()) : node->getOp();
        op = is_product(op) ? EOpMul : op;
        if (!works_on_components(op))
            return;
        TIntermTyped *left = evaluated(node->getLeft()), *right = evaluated(node->getRight());
        TIntermAggregate *parts = nullptr;
        for (int i = 0; i < node->getMatrixCols(); i++)
            parts = tree.growAggregate(
                parts, tree.addBinaryNode(op, left->isMatrix() ? part(left, i) : left,
                                          right->isMatrix() ? part(right, i) : right, place,
                                          TType(variable_like(node)->getType(), 0)));
        assign(node, updates ? node->getLeft() : variable_like(node), parts);
    }
};

} // namespace

Location hlsl_split_matrix_operations(glslang::TIntermediate &tree) {
    Splitter splitter(tree);
    tree.getTreeRoot()->traverse(&splitter);
    return splitter.comparison;
}
