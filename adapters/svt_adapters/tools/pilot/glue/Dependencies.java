package svt.glue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.EcoreUtil2;
import org.omg.sysml.lang.sysml.*;
import org.omg.sysml.util.FeatureUtil;

/**
 * The features of a model that an expression may read, directly or through their values.
 *
 * <p>The evaluator runs no action, and gives an initial value as if it were final. Which
 * redefinition of a feature applies is not worked out here, so all of them count.
 */
final class Dependencies {
    private final Set<Resource> resources = new HashSet<>();
    private final List<Feature> features = new ArrayList<>();
    private final Map<Feature, Set<Feature>> redefined = new HashMap<>();
    private final Set<Type> reached = new LinkedHashSet<>();

    Dependencies(Collection<? extends Namespace> model, Expression expression) {
        for (Namespace root : model) {
            resources.add(root.eResource());
            features.addAll(EcoreUtil2.eAllOfType(root, Feature.class));
        }
        scan(expression);
    }

    /** The name of a feature that is read and that an assignment or a flow sets, or null. */
    String written() {
        for (Feature feature : features) {
            Feature target = switch (feature) {
                case AssignmentActionUsage assignment -> assignment.getReferent();
                case Flow flow -> flow.getTargetInputFeature();
                default -> null;
            };
            if (target != null && !Collections.disjoint(family(target.getFeatureTarget()), reached)) {
                return String.valueOf(target.getFeatureTarget().getName());
            }
        }
        return null;
    }

    /** The name of a feature that is read and has a value in none of its redefinitions, or null. */
    String unvalued(Predicate<Feature> isScalar) {
        for (Type type : reached) {
            if (type instanceof Feature feature
                    && !(feature instanceof Expression)
                    && !(feature.getOwningType() instanceof Function)
                    && !(feature.getOwningType() instanceof Expression)
                    && (feature instanceof AttributeUsage || isScalar.test(feature))
                    && feature.getOwnedFeature().isEmpty()
                    && feature.getType().stream().noneMatch(this::isInModel)
                    && family(feature).stream().allMatch(each -> FeatureUtil.getValuationFor(each) == null)) {
                return feature.getQualifiedName();
            }
        }
        return null;
    }

    private void scan(Element element) {
        for (Expression part : EcoreUtil2.eAllOfType(element, Expression.class)) {
            switch (part) {
                case FeatureReferenceExpression reference -> reach(reference.getReferent());
                case FeatureChainExpression chain -> reach(chain.getTargetFeature());
                case InvocationExpression invocation -> reach(invocation.getInstantiatedType());
                default -> {}
            }
        }
    }

    private void reach(Type type) {
        if (type instanceof Feature feature) {
            feature.getChainingFeature().forEach(this::reach);
        }
        if (!isInModel(type) || !reached.add(type)) {
            return;
        }
        if (type instanceof Expression || type instanceof Function) {
            scan(type);
            type.getOwnedSpecialization().forEach(each -> reach(each.getGeneral()));
        }
        if (type instanceof Feature feature) {
            for (Feature relative : family(feature)) {
                FeatureValue value = FeatureUtil.getValuationFor(relative);
                if (value != null && value.getValue() != null) {
                    scan(value.getValue());
                }
                // A result may be computed by the calculation's body, without a value of its own.
                if (relative instanceof Expression) {
                    reach(relative);
                } else if (relative.getOwningMembership() instanceof ReturnParameterMembership) {
                    reach(relative.getOwningType());
                }
            }
        }
    }

    /** The feature, those that it redefines, and those that redefine it. */
    private Set<Feature> family(Feature feature) {
        Set<Feature> family = new LinkedHashSet<>(redefinedBy(feature));
        features.stream().filter(each -> redefinedBy(each).contains(feature)).forEach(family::add);
        return family;
    }

    private Set<Feature> redefinedBy(Feature feature) {
        return redefined.computeIfAbsent(feature, key -> {
            Set<Feature> found = new LinkedHashSet<>(List.of(key));
            List<Feature> queue = new ArrayList<>(found);
            while (!queue.isEmpty()) {
                for (Feature next : FeatureUtil.getRedefinedFeaturesWithComputedOf(queue.removeLast())) {
                    if (isInModel(next) && found.add(next)) {
                        queue.add(next);
                    }
                }
            }
            return found;
        });
    }

    private boolean isInModel(Element element) {
        return element != null && resources.contains(element.eResource());
    }
}
