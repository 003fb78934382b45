package svt.glue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.emf.ecore.EAnnotation;
import org.eclipse.emf.ecore.EClass;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.EStructuralFeature;
import org.eclipse.xtext.EcoreUtil2;
import org.omg.sysml.lang.sysml.Element;
import org.omg.sysml.lang.sysml.Function;
import org.omg.sysml.lang.sysml.Namespace;
import org.omg.sysml.util.ElementUtil;

/** The standard library with its implied relationships: only what the rules cannot derive. */
final class LibraryExport {
    private static final Set<String> LEFT_OUT = Set.of("elementId", "body", "isNonunique");

    private final Map<EClass, List<EStructuralFeature>> stored = new HashMap<>();
    private final PathIds ids = new PathIds();

    private LibraryExport() {}

    /** This changes the workspace's library, so it must not be used again. */
    static void write(Workspace workspace, Path file, long cap) throws IOException {
        List<Namespace> roots = Workspace.roots(workspace.library.stream()
                        .sorted(Comparator.comparing(each -> each.getURI().toString())))
                .toList();
        roots.forEach(root -> ElementUtil.transformAll(root, false));
        roots.forEach(root -> ElementUtil.transformAll(root, true));
        LibraryExport export = new LibraryExport();
        roots.forEach(export.ids::add);
        try (ElementWriter writer = new ElementWriter(file, cap)) {
            for (Namespace root : roots) {
                for (Element element : EcoreUtil2.eAllOfType(root, Element.class)) {
                    writer.add(export.describe(element));
                }
            }
        }
    }

    private Map<String, Object> describe(Element element) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("@id", ids.of(element));
        json.put("@type", element.eClass().getName());
        for (EStructuralFeature property :
                stored.computeIfAbsent(element.eClass(), LibraryExport::storedProperties)) {
            Object value = spell(element.eGet(property));
            boolean goesWithoutSaying =
                    Boolean.FALSE.equals(value) && value.equals(property.getDefaultValue());
            if (!goesWithoutSaying && !List.of().equals(value)) {
                json.put(property.getName(), value);
            }
        }
        if (element instanceof Function function && function.isModelLevelEvaluable()) {
            json.put("isModelLevelEvaluable", true);
        }
        return json;
    }

    private Object spell(Object value) {
        return switch (value) {
            case Element element -> Map.of("@id", ids.of(element));
            case List<?> many -> many.stream().map(this::spell).toList();
            case null, default -> value;
        };
    }

    /** Those that are not derived, nor redefined by another that is not. */
    private static List<EStructuralFeature> storedProperties(EClass metaclass) {
        List<EStructuralFeature> properties = metaclass.getEAllStructuralFeatures().stream()
                .filter(each -> !each.isDerived() && !LEFT_OUT.contains(each.getName()))
                .toList();
        Set<EObject> redefined = new HashSet<>();
        properties.forEach(each -> addRedefined(each, redefined));
        return properties.stream().filter(each -> !redefined.contains(each)).toList();
    }

    private static void addRedefined(EStructuralFeature property, Set<EObject> found) {
        EAnnotation redefines = property.getEAnnotation("redefines");
        for (EObject general : redefines == null ? List.<EObject>of() : redefines.getReferences()) {
            if (found.add(general)) {
                addRedefined((EStructuralFeature) general, found);
            }
        }
    }
}
