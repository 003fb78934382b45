package svt.glue;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.EReference;
import org.eclipse.emf.ecore.resource.Resource;
import org.omg.sysml.lang.sysml.Feature;
import org.omg.sysml.lang.sysml.FeatureTyping;
import org.omg.sysml.lang.sysml.MembershipImport;
import org.omg.sysml.model.Element;
import org.omg.sysml.util.ElementUtil;
import org.omg.sysml.util.repository.APIModel;
import org.omg.sysml.util.repository.EMFModelRefresher;
import org.omg.sysml.util.repository.EObjectUUIDTracker;

/** Does what the Pilot's load command does, with a file in the place of an API server. */
final class JsonImport {
    /** The Pilot's model of API elements cannot hold this input. */
    static final class Refused extends Exception {
        Refused(String reason) {
            super(reason);
        }
    }

    /** A stored reference whose target is neither in the file nor in the library. */
    record Dangling(String element, String kind, String property, String id) {}

    /** `messages` are what the Pilot's reader had to say; `unread` are ids that it never reached. */
    record Result(
            List<String> messages,
            List<Dangling> dangling,
            List<UUID> unread,
            Map<EObject, UUID> ids) {}

    private JsonImport() {}

    static Result load(Workspace workspace, Path file)
            throws IOException, Main.Unaskable, Refused {
        Map<UUID, Element> elements = read(file);
        Set<UUID> owned = new HashSet<>();
        for (Element element : elements.values()) {
            owned.addAll(references(element, "ownedRelationship", "ownedRelatedElement"));
        }
        // A reference to the library means the Pilot's own copy, not the stub in the file.
        elements.keySet().removeIf(id -> workspace.libraryIds.named(id) != null);
        APIModel model = APIModel.createEmpty();
        Set<UUID> touched = new HashSet<>(owned);
        for (Map.Entry<UUID, Element> entry : elements.entrySet()) {
            Element element = entry.getValue();
            List<UUID> owners = references(element, "owningRelationship", "owningRelatedElement");
            if (owners.isEmpty() && !owned.contains(entry.getKey())) {
                model.addModelRoot(entry.getKey(), element);
            } else {
                model.addModelElement(entry.getKey(), element);
            }
            touched.addAll(owners);
        }
        if (touched.stream().anyMatch(id -> workspace.libraryIds.named(id) != null)) {
            throw new Main.Unaskable("the JSON would change the standard library");
        }
        EObjectUUIDTracker tracker = new EObjectUUIDTracker() {
            @Override
            public EObject get(UUID id) {
                EObject local = super.get(id);
                Element listed = elements.get(id);
                boolean isLocal = local != null
                        || listed != null && !Boolean.TRUE.equals(listed.get("isLibraryElement"));
                return isLocal ? local : workspace.libraryIds.any(id);
            }
        };
        EMFModelRefresher reader = new EMFModelRefresher(model, tracker);
        List<EObject> roots = new ArrayList<>(reader.create().getProjectRootsAsNamespaces());
        Map<UUID, EObject> made = new HashMap<>();
        tracker.forEachTrackedLocalElement(made::put);
        Map<EObject, UUID> ids = new HashMap<>();
        made.forEach((id, element) -> ids.put(element, id));
        roots.sort(Comparator.comparing(root -> firstId(root, ids)));
        for (EObject root : roots) {
            int position = workspace.pilot.getInputResources().size();
            Resource resource = workspace.pilot.createResource("imported-" + position + ".sysml");
            resource.getContents().add(root);
            workspace.pilot.addInputResource(resource);
        }
        restoreTypings(elements, made);
        List<Dangling> dangling = dangling(elements, made, tracker);
        // For notation, validation does this. The exporter trips over it if it happens midway.
        workspace.pilot.getInputResources().forEach(each -> ElementUtil.transformAll(each, false));
        return new Result(
                reader.getIssues().stream().map(EMFModelRefresher.Issue::getMessage).sorted().toList(),
                dangling,
                elements.keySet().stream()
                        .filter(id -> !made.containsKey(id) || made.get(id).eResource() == null)
                        .filter(id -> !Boolean.TRUE.equals(elements.get(id).get("isLibraryElement")))
                        .toList(),
                ids);
    }

    /** The reader lists the roots in no fixed order, and wraps any that is not a namespace. */
    private static UUID firstId(EObject root, Map<EObject, UUID> ids) {
        return ids.containsKey(root) ? ids.get(root) : firstId(root.eContents().get(0), ids);
    }

    /**
     * The reader clears every typedFeature, which leaves each feature untyped. The validator would
     * then pass a wrong type, and reject a feature that is reached through a right one.
     */
    private static void restoreTypings(Map<UUID, Element> elements, Map<UUID, EObject> made)
            throws Refused {
        for (UUID id : elements.keySet()) {
            if (made.get(id) instanceof FeatureTyping typing) {
                EObject typed = typing.getOwningRelatedElement();
                if (!(typed instanceof Feature)) {
                    List<UUID> stated = references(elements.get(id), "typedFeature");
                    typed = stated.isEmpty() ? null : made.get(stated.get(0));
                }
                if (typed instanceof Feature feature) {
                    typing.setTypedFeature(feature);
                }
            }
        }
    }

    /** The reader drops these in silence. It never reads a derived property, so none counts. */
    private static List<Dangling> dangling(
            Map<UUID, Element> elements, Map<UUID, EObject> made, EObjectUUIDTracker tracker) {
        List<Dangling> found = new ArrayList<>();
        elements.forEach((id, element) -> {
            EObject holder = made.get(id);
            // The reader finds an imported membership by its element, and does not read its id.
            if (holder == null
                    || holder instanceof MembershipImport link
                            && link.getImportedMembership() != null) {
                return;
            }
            Set<Object> seen = new HashSet<>();
            // The most specific property comes last, and those that it redefines repeat it.
            for (EReference property : holder.eClass().getEAllReferences().reversed()) {
                Object value = property.isDerived() ? null : element.get(property.getName());
                for (Object each : value instanceof List<?> many ? many : Arrays.asList(value)) {
                    if (each != null && !resolves(each, tracker) && seen.add(each)) {
                        found.add(new Dangling(
                                Workspace.place(holder),
                                holder.eClass().getName(),
                                property.getName(),
                                String.valueOf(each instanceof Map<?, ?> m ? m.get("@id") : each)));
                    }
                }
            }
        });
        return found;
    }

    private static boolean resolves(Object reference, EObjectUUIDTracker tracker) {
        try {
            return tracker.get(id(reference)) != null;
        } catch (Refused noUuid) {
            return false;
        }
    }

    private static Map<UUID, Element> read(Path file)
            throws IOException, Main.Unaskable, Refused {
        Element[] parsed;
        try {
            parsed = new Gson().fromJson(Files.readString(file), Element[].class);
        } catch (JsonParseException | CharacterCodingException fault) {
            parsed = null;
        }
        if (parsed == null) {
            throw new Main.Unaskable("the file is not a JSON array of elements");
        }
        Map<UUID, Element> elements = new LinkedHashMap<>();
        for (Element element : parsed) {
            elements.put(id(element), element);
        }
        return elements;
    }

    private static List<UUID> references(Element element, String... keys) throws Refused {
        List<UUID> ids = new ArrayList<>();
        for (String key : keys) {
            if (element.get(key) instanceof List<?> many) {
                for (Object each : many) {
                    ids.add(id(each));
                }
            } else if (element.get(key) != null) {
                ids.add(id(element.get(key)));
            }
        }
        return ids;
    }

    private static UUID id(Object element) throws Refused {
        Object id = element instanceof Map<?, ?> map ? map.get("@id") : null;
        try {
            return UUID.fromString(String.valueOf(id));
        } catch (IllegalArgumentException fault) {
            throw new Refused("the Pilot takes only UUIDs as ids, not " + id);
        }
    }
}
