// One walk over the bodies of the kernels and of the user's functions that they reach. A library's
// unused functions, which may be most of a file, cost nothing.
#include "frontend/clang/syntax_facts.h"

#include "frontend/clang/extents.h"
#include "frontend/clang/types.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <deque>

using clang::Expr;
using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

namespace {

bool is_jump(const Stmt *statement) {
    return isa<clang::ReturnStmt, clang::ContinueStmt, clang::BreakStmt, clang::GotoStmt>(
        statement);
}

// The statements of a block, or of the `do { } while (0)` that macros wrap theirs in, without the
// empty ones.
void flatten(const Stmt *statement, llvm::SmallVectorImpl<const Stmt *> &statements) {
    const auto *wrapper = llvm::dyn_cast_or_null<clang::DoStmt>(statement);
    const auto *test =
        wrapper ? dyn_cast<clang::IntegerLiteral>(wrapper->getCond()->IgnoreParenImpCasts())
                : nullptr;
    if (test && test->getValue().isZero())
        flatten(wrapper->getBody(), statements);
    else if (llvm::isa_and_nonnull<clang::CompoundStmt>(statement))
        for (const Stmt *child : statement->children())
            flatten(child, statements);
    else if (statement && !isa<clang::NullStmt>(statement))
        statements.push_back(statement);
}

// How many terms of the form `a >= b` are joined by ||.
int count_upper_bounds(const Expr *test) {
    const auto *operation = dyn_cast<clang::BinaryOperator>(test->IgnoreParenImpCasts());
    if (operation && operation->getOpcode() == clang::BO_LOr)
        return count_upper_bounds(operation->getLHS()) + count_upper_bounds(operation->getRHS());
    return operation && operation->getOpcode() == clang::BO_GE;
}

Storage storage_of(const clang::VarDecl &variable, clang::QualType element) {
    if (variable.hasAttr<clang::CUDASharedAttr>())
        return STORAGE_LOCAL;
    if (variable.hasAttr<clang::CUDAConstantAttr>())
        return STORAGE_CONSTANT;
    switch (element.getAddressSpace()) {
    case clang::LangAS::opencl_local:
        return STORAGE_LOCAL;
    case clang::LangAS::opencl_constant:
        return STORAGE_CONSTANT;
    case clang::LangAS::opencl_private:
        return STORAGE_PRIVATE;
    default:
        return variable.hasLocalStorage() && !variable.getType()->isPointerType() ? STORAGE_PRIVATE
                                                                                  : STORAGE_GLOBAL;
    }
}

// NULL if the type takes that dimension from a typedef.
const Expr *last_dimension_of(const clang::VarDecl &variable, int dimensions) {
    const clang::TypeSourceInfo *written = variable.getTypeSourceInfo();
    for (auto type = written ? written->getTypeLoc() : clang::TypeLoc(); type;
         type = type.getNextTypeLoc())
        if (auto array = type.getAs<clang::ArrayTypeLoc>(); array && --dimensions == 0)
            return array.getSizeExpr();
    return nullptr;
}

class FactRecorder {
  public:
    FactRecorder(ClangJob &job, const clang::ASTContext &context)
        : arena(job.reader->arena), facts(*job.facts), context(context),
          find(job, context.getSourceManager(), context.getLangOpts()) {}

    void record(llvm::ArrayRef<NamedKernel> kernels) {
        for (const NamedKernel &kernel : kernels) {
            ARRAY_PUSH(arena, &facts.definitions,
                       KernelDefinition{kernel.name, find.token(kernel.function->getBeginLoc())});
            reached.insert(kernel.function);
            pending.push_back(kernel);
        }
        while (!pending.empty()) {
            NamedKernel next = pending.front();
            pending.pop_front();
            function_name = next.name;
            for (const clang::ParmVarDecl *parameter : next.function->parameters())
                variable_index(*parameter);
            visit(next.function->getBody(), nullptr);
        }
    }

  private:
    Arena *arena;
    SourceFacts &facts;
    const clang::ASTContext &context;
    ExtentFinder find;
    const char *function_name = nullptr;
    std::deque<NamedKernel> pending;
    llvm::DenseSet<const clang::FunctionDecl *> reached;
    llvm::DenseMap<const clang::VarDecl *, int> variable_indices;
    llvm::DenseSet<const Expr *> subscripted, addressed;

    void visit(const Stmt *statement, const Stmt *parent) {
        if (!statement || isa<clang::LambdaExpr>(statement)) // whose turn comes when it is called
            return;
        if (const auto *expression = dyn_cast<Expr>(statement))
            note_expression(*expression);
        else
            note_statement(*statement, parent);
        for (const Stmt *child : statement->children())
            visit(child, statement);
    }

    void note_statement(const Stmt &statement, const Stmt *parent) {
        if (const auto *branch = dyn_cast<clang::IfStmt>(&statement))
            add_condition(*branch, branch->getCond(), branch->getThen(), branch->getElse());
        else if (const auto *counted = dyn_cast<clang::ForStmt>(&statement))
            add_loop(statement, counted->getCond(), parent);
        else if (const auto *tested = dyn_cast<clang::WhileStmt>(&statement))
            add_loop(statement, tested->getCond(), parent);
        else if (const auto *repeated = dyn_cast<clang::DoStmt>(&statement))
            add_loop(statement, repeated->getCond(), parent);
        else if (const auto *ranged = dyn_cast<clang::CXXForRangeStmt>(&statement))
            add_loop(statement, ranged->getCond(), parent);
        else if (const auto *declarations = dyn_cast<clang::DeclStmt>(&statement))
            for (const clang::Decl *declaration : declarations->decls())
                if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
                    variable_index(*variable);
    }

    void note_expression(const Expr &expression) {
        if (const auto *choice = dyn_cast<clang::ConditionalOperator>(&expression))
            add_condition(*choice, choice->getCond(), choice->getLHS(), choice->getRHS());
        else if (const auto *call = dyn_cast<clang::CallExpr>(&expression))
            add_call(*call);
        else if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(&expression))
            reach(construction->getConstructor());
        else if (const auto *binary = dyn_cast<clang::BinaryOperator>(&expression))
            add_division(*binary);
        else if (const auto *literal = dyn_cast<clang::FloatingLiteral>(&expression))
            add_literal(*literal);
        else if (const auto *unary = dyn_cast<clang::UnaryOperator>(&expression))
            note_address(*unary);
        else if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(&expression))
            note_subscript(*element);
        else if (const auto *name = dyn_cast<clang::DeclRefExpr>(&expression))
            add_use(*name);
    }

    SourceRange range_of(const Stmt *statement) {
        return statement ? find.range(statement->getSourceRange()) : SourceRange{};
    }

    void add_condition(const Stmt &whole, const Expr *test, const Stmt *then_arm,
                       const Stmt *else_arm) {
        SourceCondition condition = {};
        condition.location = find.location(whole.getBeginLoc());
        if (!test || !condition.location.file)
            return;
        condition.test = range_of(test);
        condition.then_arm = range_of(then_arm);
        condition.else_arm = range_of(else_arm);
        llvm::SmallVector<const Stmt *> thens, elses;
        flatten(then_arm, thens);
        flatten(else_arm, elses);
        condition.then_jumps = !thens.empty() && is_jump(thens.back());
        condition.else_jumps = !elses.empty() && is_jump(elses.back());
        condition.only_jumps = (condition.then_jumps && thens.size() == 1) ||
                               (condition.else_jumps && elses.size() == 1);
        condition.tests_bounds = count_upper_bounds(test) > 1;
        condition.in_macro = whole.getBeginLoc().isMacroID();
        ARRAY_PUSH(arena, &facts.conditions, condition);
    }

    void add_loop(const Stmt &statement, const Expr *test, const Stmt *parent) {
        llvm::SmallVector<const Stmt *> unwrapped;
        flatten(&statement, unwrapped);
        SourceLoop loop = {find.location(statement.getBeginLoc()),
                           find.extent(statement.getSourceRange()),
                           range_of(test),
                           false,
                           {}};
        if (const auto *hinted = dyn_cast<clang::AttributedStmt>(parent))
            for (const clang::Attr *hint : hinted->getAttrs()) {
                loop.has_unroll_hint |= isa<clang::LoopHintAttr, clang::OpenCLUnrollHintAttr>(hint);
                if (isa<clang::LoopHintAttr>(hint))
                    loop.unroll_pragma = find.directive(hint->getLocation());
            }
        if (loop.location.file && llvm::is_contained(unwrapped, &statement))
            ARRAY_PUSH(arena, &facts.loops, loop);
    }

    // Whether the function is one of the user's, whose body then gets its turn.
    bool reach(const clang::FunctionDecl *function) {
        const clang::FunctionDecl *definition = nullptr;
        if (!function->hasBody(definition) || !find.location(definition->getLocation()).file)
            return false;
        if (reached.insert(definition).second)
            pending.push_back({definition, keep(arena, definition->getNameAsString())});
        return true;
    }

    void add_call(const clang::CallExpr &call) {
        const clang::FunctionDecl *callee = call.getDirectCallee();
        if (!callee || reach(callee) || !callee->getIdentifier() ||
            isa<clang::CXXMethodDecl>(callee))
            return;
        SourceOperation operation = {};
        operation.kind = SOURCE_CALL;
        operation.location = find.location(call.getExprLoc());
        operation.name = keep(arena, callee->getName());
        operation.token = find.token(call.getCallee()->IgnoreParenImpCasts()->getExprLoc());
        operation.type = describe_type(context, call.getType());
        ARRAY_PUSH(arena, &facts.operations, operation);
    }

    void add_division(const clang::BinaryOperator &binary) {
        const auto *assignment = dyn_cast<clang::CompoundAssignOperator>(&binary);
        clang::BinaryOperatorKind kind =
            assignment ? clang::BinaryOperator::getOpForCompoundAssignment(binary.getOpcode())
                       : binary.getOpcode();
        if ((kind != clang::BO_Div && kind != clang::BO_Rem) || binary.isInstantiationDependent())
            return;
        SourceOperation operation = {};
        operation.kind = kind == clang::BO_Div ? SOURCE_DIVISION : SOURCE_REMAINDER;
        operation.location = find.location(binary.getOperatorLoc());
        operation.name = keep(arena, binary.getOpcodeStr());
        operation.token = find.token(binary.getOperatorLoc());
        operation.operands[0] = find.extent(binary.getLHS()->getSourceRange());
        operation.operands[1] = find.extent(binary.getRHS()->getSourceRange());
        operation.type = describe_type(context, assignment ? assignment->getComputationResultType()
                                                           : binary.getType());
        operation.has_constant_divisor = binary.getRHS()->isEvaluatable(context);
        ARRAY_PUSH(arena, &facts.operations, operation);
    }

    void add_literal(const clang::FloatingLiteral &literal) {
        if (!literal.getType()->isSpecificBuiltinType(clang::BuiltinType::Double))
            return;
        clang::SourceLocation written = find.written_by_user(literal.getLocation());
        ARRAY_PUSH(
            arena, &facts.double_literals,
            DoubleLiteral{find.location(written), find.spelling(written), find.token(written)});
    }

    int variable_index(const clang::VarDecl &declaration) {
        auto [known, is_new] = variable_indices.try_emplace(&declaration, facts.variables.count);
        if (is_new)
            ARRAY_PUSH(arena, &facts.variables, describe_variable(declaration));
        return known->second;
    }

    SourceVariable describe_variable(const clang::VarDecl &declaration) {
        SourceVariable variable = {};
        clang::QualType type = declaration.getType();
        variable.name = keep(arena, declaration.getName());
        variable.function = declaration.isLocalVarDeclOrParm() ? function_name : nullptr;
        variable.location = find.location(declaration.getLocation());
        variable.token = find.token(declaration.getLocation());
        variable.is_parameter = isa<clang::ParmVarDecl>(declaration);
        variable.is_pointer = type->isPointerType();
        variable.is_restrict = type.isRestrictQualified();
        variable.is_volatile = context.getBaseElementType(type).isVolatileQualified();
        for (; type->isArrayType(); type = context.getAsArrayType(type)->getElementType())
            variable.dimensions++;
        if (const Expr *last = last_dimension_of(declaration, variable.dimensions))
            variable.last_dimension = find.extent(last->getSourceRange());
        variable.is_only_subscripted = variable.dimensions > 0 && !declaration.hasInit();
        while (type->isPointerType() || type->isReferenceType())
            type = context.getBaseElementType(type->getPointeeType());
        variable.storage = storage_of(declaration, type);
        variable.type = describe_type(context, type);
        return variable;
    }

    // These three see an expression before the name within it.
    void note_address(const clang::UnaryOperator &unary) {
        if (unary.getOpcode() != clang::UO_AddrOf)
            return;
        const Expr *object = unary.getSubExpr()->IgnoreParens();
        while (const auto *member = dyn_cast<clang::MemberExpr>(object))
            object = member->getBase()->IgnoreParens();
        addressed.insert(object);
    }

    void note_subscript(const clang::ArraySubscriptExpr &element) {
        if (element.getType()->isArrayType() || addressed.contains(&element))
            return;
        const Expr *array = &element;
        while (const auto *row = dyn_cast<clang::ArraySubscriptExpr>(array))
            array = row->getBase()->IgnoreParenImpCasts();
        subscripted.insert(array);
    }

    void add_use(const clang::DeclRefExpr &name) {
        const auto *declaration = dyn_cast<clang::VarDecl>(name.getDecl());
        if (!declaration || !find.location(declaration->getLocation()).file)
            return;
        int index = variable_index(*declaration);
        SourceVariable &variable = facts.variables.items[index];
        variable.is_only_subscripted &= subscripted.contains(&name);
        if (variable.dimensions || variable.is_volatile)
            ARRAY_PUSH(arena, &variable.uses, find.location(name.getLocation()));
    }
};

} // namespace

void record_syntax_facts(ClangJob &job, llvm::ArrayRef<NamedKernel> kernels) {
    if (!kernels.empty())
        FactRecorder(job, kernels.front().function->getASTContext()).record(kernels);
}
