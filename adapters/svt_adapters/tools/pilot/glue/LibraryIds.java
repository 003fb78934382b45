package svt.glue;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.nodemodel.INode;
import org.eclipse.xtext.nodemodel.util.NodeModelUtils;
import org.omg.sysml.lang.sysml.*;
import org.omg.sysml.util.ElementUtil;
import org.omg.sysml.util.repository.EObjectUUIDTracker;

/**
 * Finds an element of the standard library by its id.
 *
 * <p>The Pilot links the whole library to list the ids, which takes about a minute. An id is a hash
 * of a path, so nearly all can be foreseen from the names as written. The Pilot confirms each one.
 */
final class LibraryIds {
    private final Set<Resource> library;
    private final Map<UUID, Element> foreseen = new HashMap<>();
    private final EObjectUUIDTracker complete = new EObjectUUIDTracker();

    LibraryIds(Set<Resource> library) {
        this.library = library;
    }

    /** The element, if it has a qualified name or is a membership of an element that has. */
    Element named(UUID id) {
        if (foreseen.isEmpty()) {
            Workspace.roots(library.stream())
                    .flatMap(root -> root.getOwnedMember().stream())
                    .forEach(top -> foresee(UUID.fromString(top.getElementId()), top));
        }
        Element element = foreseen.get(id);
        return element != null && element.getElementId().equals(id.toString()) ? element : null;
    }

    /** The element, whatever it costs. The library's ids are all of version 5. */
    EObject any(UUID id) {
        Element element = named(id);
        if (element != null || id.version() != 5) {
            return element;
        }
        if (!complete.isLibraryTracked()) {
            complete.trackLibraryUUIDs(library);
        }
        return complete.get(id);
    }

    private void foresee(UUID space, Element top) {
        foresee(space, top, ElementUtil.escapeName(top.getDeclaredName()));
        foreseen.put(space, top);
    }

    private void foresee(UUID space, Element element, String path) {
        foreseen.putIfAbsent(ElementUtil.constructNameUUID(space, path), element);
        foreseen.putIfAbsent(
                ElementUtil.constructNameUUID(space, path + "/owningMembership"),
                element.getOwningRelationship());
        int position = 0;
        for (Relationship relationship : element.getOwnedRelationship()) {
            position++;
            if (relationship instanceof OwningMembership) {
                for (Element member : relationship.getOwnedRelatedElement()) {
                    String name = writtenName(member);
                    if (name != null) {
                        foresee(space, member, path + "::" + ElementUtil.escapeName(name));
                    }
                }
            } else if (relationship instanceof Membership alias) {
                foreseen.put(ElementUtil.constructNameUUID(space, path + "/" + position), alias);
            }
        }
    }

    /** A feature with no name of its own takes that of the feature which it redefines. */
    private static String writtenName(Element element) {
        if (element.getDeclaredName() != null) {
            return element.getDeclaredName();
        }
        for (Relationship relationship : element.getOwnedRelationship()) {
            INode node = NodeModelUtils.getNode(relationship);
            if (relationship instanceof Redefinition && node != null) {
                return ElementUtil.parseQualifiedName(NodeModelUtils.getTokenText(node)).getLast();
            }
        }
        return null;
    }
}
