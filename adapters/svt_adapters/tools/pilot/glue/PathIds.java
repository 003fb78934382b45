package svt.glue;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.omg.sysml.lang.sysml.*;
import org.omg.sysml.util.ElementUtil;

/**
 * The ids of a library file's elements, which KerML 9.1 makes hashes of their paths.
 *
 * <p>The Pilot searches every enclosing namespace anew for each id, which takes minutes for the
 * whole library. One walk from the top gives them all, and the Pilot confirms a sample.
 */
final class PathIds {
    private static final int SAMPLE = 500;

    private final Map<Element, String> ids = new HashMap<>();

    void add(Namespace root) {
        for (Element top : root.getOwnedMember()) {
            UUID space = UUID.fromString(top.getElementId());
            walk(space, top, top.escapedName(), true);
        }
    }

    /** A file's root namespace and the package in it have ids of their own kind. */
    String of(Element element) {
        String id = ids.get(element);
        return id == null ? element.getElementId() : id;
    }

    private void walk(UUID space, Element element, String path, boolean qualified) {
        Set<String> taken = new HashSet<>();
        int position = 0;
        for (Relationship relationship : element.getOwnedRelationship()) {
            position++;
            Element member = relationship instanceof OwningMembership owning
                    ? owning.getOwnedMemberElement()
                    : null;
            String name = qualified && member != null ? member.getName() : null;
            // Of several members with one name, only the first has a qualified name.
            if (name != null && taken.add(name)) {
                String memberPath = path + "::" + member.escapedName();
                visit(space, relationship, memberPath + "/owningMembership", false);
                visit(space, member, memberPath, true);
                continue;
            }
            visit(space, relationship, path + "/" + position, false);
            int inner = 0;
            for (Element owned : relationship.getOwnedRelatedElement()) {
                visit(space, owned, path + "/" + position + "/" + ++inner, false);
            }
        }
    }

    private void visit(UUID space, Element element, String path, boolean qualified) {
        String id = ElementUtil.constructNameUUID(space, path).toString();
        if (ids.size() % SAMPLE == 0 && !id.equals(element.getElementId())) {
            throw new IllegalStateException("the Pilot gives another id to " + path);
        }
        ids.put(element, id);
        walk(space, element, path, qualified);
    }
}
