package svt.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import java.util.Map;
import java.util.UUID;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.xtext.EcoreUtil2;
import org.omg.sysml.lang.sysml.Element;
import org.omg.sysml.lang.sysml.Namespace;
import org.omg.sysml.util.ElementUtil;
import org.omg.sysml.util.traversal.Traversal;
import org.omg.sysml.util.traversal.facade.impl.JsonElementProcessingFacade;

/** The model as the Pilot's own exporter writes it, with derived properties. */
final class JsonExport {
    private JsonExport() {}

    static JsonElement of(Workspace workspace) {
        JsonElementProcessingFacade facade = new JsonElementProcessingFacade();
        facade.setIsIncludeDerived(true);
        facade.setTraversal(new Traversal(facade));
        workspace.model().forEach(facade.getTraversal()::visit);
        return facade.toJsonTree(false);
    }

    /** The Pilot draws ids at random. Ids by position let two exports of one model be compared. */
    static void fixIds(Workspace workspace, Map<EObject, UUID> imported) {
        for (Namespace root : workspace.model()) {
            String file = root.eResource().getURI().lastSegment();
            int position = 0;
            for (Element element : EcoreUtil2.eAllOfType(root, Element.class)) {
                if (imported.containsKey(element)) {
                    element.setElementId(imported.get(element).toString());
                } else if (!ElementUtil.isStandardLibraryElement(element)) {
                    byte[] place = (file + "#" + position++).getBytes(UTF_8);
                    element.setElementId(UUID.nameUUIDFromBytes(place).toString());
                }
            }
        }
    }
}
