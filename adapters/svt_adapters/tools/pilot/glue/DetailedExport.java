package svt.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.xtext.EcoreUtil2;
import org.eclipse.xtext.nodemodel.INode;
import org.eclipse.xtext.nodemodel.util.NodeModelUtils;
import org.omg.sysml.lang.sysml.Element;
import org.omg.sysml.util.ElementUtil;
import org.omg.sysml.util.traversal.facade.impl.JsonElementProcessingFacade;

/**
 * The model's own elements as the Pilot's exporter spells them, in the order of containment.
 * Library stubs are left out: they lack every reference, which would read as null.
 */
final class DetailedExport extends JsonElementProcessingFacade {
    private static final int ATTEMPTS = 3;

    private final Map<Element, Map<String, UUID>> references = new HashMap<>();
    private int unowned;

    private DetailedExport() {
        setIsIncludeDerived(true);
    }

    /** Writes the file, and returns FILE:LINE by id. The `imported` elements keep their ids. */
    static Map<String, String> write(
            Workspace workspace, boolean implied, Map<EObject, UUID> imported, Path file, long cap)
            throws IOException, Main.Unaskable {
        if (elements(workspace).stream().anyMatch(ElementUtil::isStandardLibraryElement)) {
            throw new Main.Unaskable("the Pilot exports a standard library package only as a stub");
        }
        // Reading a derived property can add an element, after others were written without it.
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            workspace.model().forEach(root -> ElementUtil.transformAll(root, implied));
            List<Element> elements = elements(workspace);
            // Validation filled these caches before the implied relationships were there.
            elements.forEach(ElementUtil::clearCachesOf);
            workspace.clearLibraryCaches();
            JsonExport.fixIds(workspace, imported);
            DetailedExport export = new DetailedExport();
            try (ElementWriter writer = new ElementWriter(file, cap)) {
                for (Element element : elements) {
                    writer.add(new TreeMap<>(export.createApiModelElement(element)));
                }
            }
            if (elements.equals(elements(workspace))) {
                return places(elements);
            }
        }
        throw new Main.Unaskable("the Pilot kept changing the model while exporting it");
    }

    /** The Pilot also refers to features that it has made up and given no owner. */
    @Override
    protected Map<String, UUID> getIdentified(Element element) {
        return element == null ? null : references.computeIfAbsent(element, key -> {
            UUID id = element.eResource() == null
                    ? UUID.nameUUIDFromBytes(("unowned " + unowned++).getBytes(UTF_8))
                    : UUID.fromString(element.getElementId());
            return Map.of("@id", id);
        });
    }

    private static List<Element> elements(Workspace workspace) {
        return workspace.model().stream()
                .flatMap(root -> EcoreUtil2.eAllOfType(root, Element.class).stream())
                .toList();
    }

    /** An element that the text only implies has the line of its nearest written owner. */
    private static Map<String, String> places(List<Element> elements) {
        Map<String, String> places = new LinkedHashMap<>();
        for (Element element : elements) {
            INode node = null;
            for (EObject at = element; at != null && node == null; at = at.eContainer()) {
                node = NodeModelUtils.getNode(at);
            }
            if (node != null) {
                String file = URI.decode(element.eResource().getURI().lastSegment());
                places.put(element.getElementId(), file + ":" + node.getStartLine());
            }
        }
        return places;
    }
}
