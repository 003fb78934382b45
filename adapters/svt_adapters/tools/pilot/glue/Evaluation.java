package svt.glue;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.EcoreUtil2;
import org.eclipse.xtext.GrammarUtil;
import org.eclipse.xtext.IGrammarAccess;
import org.eclipse.xtext.ParserRule;
import org.eclipse.xtext.nodemodel.INode;
import org.eclipse.xtext.nodemodel.util.NodeModelUtils;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.util.CancelIndicator;
import org.omg.sysml.execution.expressions.ExpressionEvaluator;
import org.omg.sysml.lang.sysml.*;
import org.omg.sysml.util.ElementUtil;
import org.omg.sysml.util.EvaluationUtil;
import org.omg.sysml.util.FeatureUtil;
import org.omg.sysml.util.TypeUtil;

/**
 * Gives an expression to the Pilot's evaluator, in the scope of a subject.
 *
 * <p>The Pilot's own eval command parses a calculation that imports the subject, and refuses most
 * names in it as inaccessible. This builds the same calculation, with every enclosing scope in
 * view, and hands its expression to the same evaluator.
 */
final class Evaluation {
    /** Each field is null unless it applies; `values` also if the evaluator gave none. */
    static final class Answer {
        String missing;
        String unparsed;
        String expression;
        List<String> errors;
        List<Item> values;
        String written;
        String unvalued;
    }

    private static final class Unparsed extends Exception {
        Unparsed(String detail) {
            super(detail);
        }
    }

    /** One element of a result. Each field is null unless it applies. */
    static final class Item {
        String kind;
        String value;
        String name;
        String operator;
        /** Whether a feature stands for a literal value. */
        Boolean scalar;
        /** The names of the element and its owners. A metaobject has those of its element. */
        List<String> path;
        /** The number and the unit of a quantity, or the operands within its unit. */
        List<Item> operands;
    }

    private final Workspace workspace;
    private final SequencedSet<Namespace> scopes = new LinkedHashSet<>();
    private XtextResource query;
    private int start;

    private Evaluation(Workspace workspace, List<Element> subject) {
        this.workspace = workspace;
        if (subject.isEmpty()) {
            scopes.addAll(workspace.model());
        }
        subject.forEach(this::enter);
    }

    static Answer of(Workspace workspace, List<String> name, String text)
            throws IOException, Main.Unaskable {
        Answer answer = new Answer();
        List<Element> subject = name.isEmpty() ? List.of() : workspace.find(name);
        if (subject == null) {
            answer.missing = String.join("::", name);
            return answer;
        }
        try {
            new Evaluation(workspace, subject).evaluate(subject, text, answer);
        } catch (Unparsed fault) {
            answer.unparsed = fault.getMessage();
        }
        return answer;
    }

    private void evaluate(List<Element> subject, String text, Answer answer)
            throws IOException, Unparsed {
        Expression expression = parse(text);
        answer.expression = query.getErrors().isEmpty() ? invokeNamedResults(expression, text) : text;
        if (!answer.expression.equals(text)) {
            expression = parse(answer.expression);
        }
        if (!query.getErrors().isEmpty()) {
            answer.errors = query.getErrors().stream().map(Resource.Diagnostic::getMessage).toList();
            return;
        }
        requireFeatures(expression);
        ElementUtil.transformAll(query, false);
        List<Element> values = ExpressionEvaluator.INSTANCE.evaluate(expression, target(subject));
        answer.values = values == null ? null : values.stream().map(this::item).toList();
        Dependencies dependencies = new Dependencies(workspace.model(), expression);
        answer.written = dependencies.written();
        answer.unvalued = dependencies.unvalued(this::isScalar);
    }

    private void enter(Element element) {
        if (element != null && !scopes.contains(element)) {
            enter(element.getOwningNamespace());
            if (element instanceof Namespace namespace) {
                scopes.add(namespace);
            }
        }
    }

    /** Nests one package for each scope, so that an inner name hides an outer one. */
    private Expression parse(String text) throws IOException, Unparsed {
        if (query != null) {
            workspace.pilot.getResourceSet().getResources().remove(query);
        }
        query = (XtextResource) workspace.pilot.createResource("expression.sysml");
        requireOneExpression(text);
        String opening = "package {".repeat(scopes.size()) + "calc {\n";
        start = opening.length();
        query.reparse(opening + text + "\n}" + "}".repeat(scopes.size()));
        if (query.getParseResult().hasSyntaxErrors()) {
            throw new Unparsed("it cannot be a calculation's result");
        }
        Namespace level = (Namespace) query.getContents().get(0);
        for (Namespace scope : scopes) {
            level = (Namespace) level.getOwnedMember().get(0);
            NamespaceImport everything = SysMLFactory.eINSTANCE.createNamespaceImport();
            everything.setImportedNamespace(scope);
            everything.setIsImportAll(true);
            level.getOwnedRelationship().add(everything);
        }
        EcoreUtil2.resolveLazyCrossReferences(query, CancelIndicator.NullImpl);
        Type calculation = (Type) level.getOwnedMember().get(0);
        return (Expression)
                TypeUtil.getFeatureByMembershipIn(calculation, ResultExpressionMembership.class);
    }

    /** Text that closes the calculation or declares something must never reach the model. */
    private void requireOneExpression(String text) throws Unparsed {
        IGrammarAccess access = query.getResourceServiceProvider().get(IGrammarAccess.class);
        ParserRule rule =
                (ParserRule) GrammarUtil.findRuleForName(access.getGrammar(), "OwnedExpression");
        for (INode fault : query.getParser().parse(rule, new StringReader(text)).getSyntaxErrors()) {
            throw new Unparsed(fault.getSyntaxErrorMessage().getMessage());
        }
    }

    /** The parser links a name to any element, and the query is not validated. */
    private static void requireFeatures(Expression whole) throws Unparsed {
        for (Expression part : EcoreUtil2.eAllOfType(whole, FeatureReferenceExpression.class)) {
            for (Membership membership : part.getOwnedMembership()) {
                if (!(membership.getMemberElement() instanceof Feature)) {
                    throw new Unparsed(membership.getMemberElement().getName() + " is not a feature");
                }
            }
        }
    }

    /**
     * To the Pilot `fits` is the constraint and `fits()` its result. Only the question is
     * rewritten, so no expression in the model is helped.
     */
    private String invokeNamedResults(Expression whole, String text) {
        List<Integer> ends = new ArrayList<>();
        for (Expression part : EcoreUtil2.eAllOfType(whole, Expression.class)) {
            Feature named = namedBy(part);
            boolean standsForResult = named instanceof BooleanExpression
                    ? !isChainSource(part)
                    : named instanceof Expression && (part == whole || isOperand(part));
            if (standsForResult && !EcoreUtil2.isAncestor(whole, named)) {
                ends.add(endOfName(part) - start);
            }
        }
        ends.sort(Comparator.reverseOrder());
        StringBuilder rewritten = new StringBuilder(text);
        ends.forEach(end -> rewritten.insert(end, "()"));
        return rewritten.toString();
    }

    private static Feature namedBy(Expression part) {
        Feature named = switch (part) {
            case FeatureReferenceExpression reference -> reference.getReferent();
            case FeatureChainExpression chain -> chain.getTargetFeature();
            default -> null;
        };
        return named == null ? null : named.getFeatureTarget();
    }

    private static boolean isChainSource(Expression part) {
        return EcoreUtil2.getContainerOfType(part.eContainer(), Expression.class)
                instanceof FeatureChainExpression;
    }

    /** Anywhere else, a calculation may be passed on for another function to call. */
    private static boolean isOperand(Expression part) {
        return EcoreUtil2.getContainerOfType(part.eContainer(), Expression.class).eClass()
                == SysMLPackage.Literals.OPERATOR_EXPRESSION;
    }

    /** The node of an expression may take in its brackets; that of its name never does. */
    private static int endOfName(Expression part) {
        return part.getOwnedMembership().stream()
                .filter(each -> !(each instanceof ParameterMembership))
                .map(NodeModelUtils::getNode)
                .filter(node -> node != null)
                .mapToInt(INode::getEndOffset)
                .max()
                .orElseThrow();
    }

    /** The context that the Pilot builds for `a.b.x`, so that the bindings of `a` and `b` apply. */
    private static Element target(List<Element> subject) {
        Type target = null;
        for (Element step : subject) {
            if (step instanceof Feature feature) {
                List<Element> bound = ExpressionEvaluator.INSTANCE.evaluateFeature(feature, target);
                if (bound != null
                        && bound.size() == 1
                        && bound.get(0) instanceof Feature value
                        && !(value instanceof Expression)) {
                    feature = value;
                }
                target = FeatureUtil.chainFeatures(EvaluationUtil.getTargetFeatureFor(target), feature);
            } else {
                target = step instanceof Type type ? type : null;
            }
        }
        return target;
    }

    private Item item(Element element) {
        Item item = new Item();
        item.kind = element.eClass().getName();
        if (element instanceof LiteralExpression) {
            Object value = EvaluationUtil.valueOf(element);
            item.value = value == null ? null : value.toString();
            return item;
        }
        item.name = element.getName();
        item.scalar = element instanceof Feature feature ? isScalar(feature) : null;
        if (element instanceof OperatorExpression operation) {
            item.operator = operation.getOperator();
            item.operands = operation.getArgument().stream().map(this::item).toList();
        } else if (element instanceof FeatureReferenceExpression reference) {
            item.path = path(reference.getReferent());
        } else if (EvaluationUtil.isMetaclassFeature(element)) {
            item.path = path(EvaluationUtil.getMetaclassReferenceOf(element));
        } else if (!isFeatureOfLibraryType(element)) {
            item.path = path(element);
        }
        return item;
    }

    /** Such a feature comes back where the Pilot found no value for it. */
    private static boolean isFeatureOfLibraryType(Element element) {
        return element instanceof Feature feature
                && feature.getOwningType() != null
                && feature.isLibraryElement();
    }

    /** Null if the element or one of its owners has no name. */
    private static List<String> path(Element element) {
        List<String> path = new ArrayList<>();
        for (; element != null && element.getOwner() != null; element = element.getOwner()) {
            path.addFirst(element.getName());
        }
        return path.isEmpty() || path.contains(null) ? null : path;
    }

    private boolean isScalar(Feature feature) {
        List<Element> path = workspace.find(List.of("ScalarValues", "ScalarValue"));
        return path != null
                && path.getLast() instanceof Type scalar
                && feature.getType().stream().noneMatch(EnumerationDefinition.class::isInstance)
                && feature.getType().stream().anyMatch(type -> TypeUtil.specializes(type, scalar));
    }
}
