package svt.glue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.xtext.EcoreUtil2;
import org.omg.sysml.lang.sysml.*;

/** Follows the written relationships of a model to the elements that the Pilot linked them to. */
final class Resolution {
    /** `name` is null for an element with no qualified name, such as a feature chain. */
    record Target(String kind, List<String> name) {}

    record Answer(boolean found, List<Target> targets) {}

    private Resolution() {}

    static List<Answer> of(Workspace workspace, List<Main.Lookup> lookups) {
        List<Specialization> standalone = workspace.model().stream()
                .flatMap(root -> EcoreUtil2.eAllOfType(root, Specialization.class).stream())
                .filter(each -> each.getOwningRelationship() != null)
                .toList();
        return lookups.stream().map(lookup -> answer(workspace, standalone, lookup)).toList();
    }

    private static Answer answer(
            Workspace workspace, List<Specialization> standalone, Main.Lookup lookup) {
        List<Element> path = workspace.find(lookup.subject);
        if (path == null) {
            return new Answer(false, null);
        }
        Element subject = path.getLast();
        if (lookup.position != null) {
            List<Specialization> redefinitions = ownedFeatures(subject)
                    .flatMap(feature -> ofKind(owned(feature), "redefinition"))
                    .toList();
            if (lookup.position >= redefinitions.size()) {
                return new Answer(false, null);
            }
            Specialization chosen = redefinitions.get(lookup.position);
            if (lookup.relation.equals("redefinition")) {
                return new Answer(true, List.of(target(chosen)));
            }
            subject = chosen.getOwningRelatedElement();
        }
        Element specific = subject;
        Stream<Specialization> written = Stream.concat(
                owned(specific), standalone.stream().filter(each -> each.getSpecific() == specific));
        return new Answer(true, ofKind(written, lookup.relation).map(Resolution::target).toList());
    }

    private static Stream<Element> ownedFeatures(Element owner) {
        return owner instanceof Namespace namespace
                ? namespace.getOwnedMember().stream().filter(Feature.class::isInstance)
                : Stream.empty();
    }

    private static Stream<Specialization> owned(Element element) {
        return element.getOwnedRelationship().stream()
                .filter(Specialization.class::isInstance)
                .map(Specialization.class::cast);
    }

    private static Stream<Specialization> ofKind(Stream<Specialization> all, String relation) {
        return all.filter(each -> !each.isImplied() && relation.equals(kind(each)));
    }

    private static String kind(Specialization relationship) {
        return switch (relationship.eClass().getName()) {
            case "Redefinition" -> "redefinition";
            case "Subsetting" -> "subsetting";
            case "FeatureTyping", "ConjugatedPortTyping" -> "typing";
            case "Subclassification", "Specialization" -> "specialization";
            default -> null;
        };
    }

    private static Target target(Specialization relationship) {
        Element general = relationship.getGeneral();
        if (general == null || general.eIsProxy()) {
            return new Target("unresolved", null);
        }
        List<String> name = null;
        if (general.getQualifiedName() != null) {
            name = new ArrayList<>();
            for (Element e = general; e.getOwningNamespace() != null; e = e.getOwningNamespace()) {
                name.addFirst(e.getName() == null ? e.getShortName() : e.getName());
            }
        }
        return new Target(general.eClass().getName(), name);
    }
}
