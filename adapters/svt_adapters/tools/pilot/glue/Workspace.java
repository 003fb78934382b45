package svt.glue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.EcoreUtil2;
import org.eclipse.xtext.diagnostics.Severity;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.resource.impl.ResourceDescriptionsData;
import org.eclipse.xtext.util.CancelIndicator;
import org.eclipse.xtext.validation.CheckMode;
import org.eclipse.xtext.validation.Issue;
import org.omg.sysml.interactive.SysMLInteractive;
import org.omg.sysml.lang.sysml.Element;
import org.omg.sysml.lang.sysml.Expression;
import org.omg.sysml.lang.sysml.Membership;
import org.omg.sysml.lang.sysml.Namespace;
import org.omg.sysml.lang.sysml.OwningMembership;
import org.omg.sysml.util.ElementUtil;

/** One instance of the Pilot: the standard library, and at most one case's model. */
final class Workspace {
    record Finding(
            String file,
            Integer line,
            Integer column,
            Severity severity,
            boolean syntax,
            String code,
            String message,
            String element) {}

    final SysMLInteractive pilot = SysMLInteractive.createInstance();
    final Set<Resource> library;
    final LibraryIds libraryIds;
    private final Map<String, Namespace> libraryRoots = new HashMap<>();
    private List<Namespace> libraryNamespaces;
    private Map<Expression, EObject> expressionOwners;

    Workspace(String libraryFolder) {
        pilot.setVerbose(false);
        // All instances share this table of the library's names. Once read, it also filters the
        // members of a user's package that has the name of one in the library.
        pilot.getLibraryIndexCache().dropIndexOf(null);
        pilot.loadLibrary(libraryFolder);
        library = Set.copyOf(pilot.getResourceSet().getResources());
        libraryIds = new LibraryIds(library);
        roots(library.stream())
                .forEach(root -> declaredNames(root).forEach(name -> libraryRoots.put(name, root)));
    }

    /** Forgets the last case. */
    void reset() {
        List<Resource> resources = pilot.getResourceSet().getResources();
        ResourceDescriptionsData index =
                ResourceDescriptionsData.ResourceSetAdapter.findResourceDescriptionsData(
                        pilot.getResourceSet());
        for (Resource resource : List.copyOf(resources)) {
            if (!library.contains(resource)) {
                index.removeDescription(resource.getURI());
                resources.remove(resource);
            }
        }
        pilot.getInputResources().clear();
    }

    /**
     * The Pilot's exporter first transforms the whole library, which takes over a minute. Implied
     * bindings need the featuring types that this gives to the features of these two packages.
     */
    void transformLibraryBase() {
        Stream.of("Base", "Performances")
                .forEach(name -> ElementUtil.transformAll(libraryRoots.get(name), false));
    }

    /** Where specialization is circular, what the Pilot caches depends on what it was asked first. */
    void clearLibraryCaches() {
        if (libraryNamespaces == null) {
            libraryNamespaces = roots(library.stream())
                    .flatMap(root -> EcoreUtil2.eAllOfType(root, Namespace.class).stream())
                    .toList();
        }
        libraryNamespaces.forEach(ElementUtil::clearCachesOf);
    }

    /** Notes where the library's expressions are, for `lostAnExpression`. */
    void noteExpressions() {
        if (expressionOwners == null) {
            expressionOwners = roots(library.stream())
                    .flatMap(root -> EcoreUtil2.eAllOfType(root, Expression.class).stream())
                    .collect(Collectors.toMap(expression -> expression, EObject::eContainer));
        }
    }

    /** The evaluator passes on an expression that it cannot evaluate by moving it, for good. */
    boolean lostAnExpression() {
        return expressionOwners.entrySet().stream()
                .anyMatch(entry -> entry.getKey().eContainer() != entry.getValue());
    }

    /** Whether these files take a top-level name of the library. It parses, and links nothing. */
    boolean hidesLibrary(List<Path> files) {
        Stream<Resource> parsed =
                files.stream()
                        .map(file -> URI.createFileURI(file.toString()))
                        .map(uri -> pilot.getResourceSet().getResource(uri, true));
        return roots(parsed).flatMap(Workspace::declaredNames).anyMatch(libraryRoots::containsKey);
    }

    /** Reads every file, then gives each to the validator of its own language. */
    List<Finding> check(List<Path> files) {
        files.forEach(file -> pilot.addInputResource(pilot.readResource(file.toString())));
        List<Finding> findings = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            String file = files.get(i).getFileName().toString();
            findings.addAll(validate(pilot.getInputResources().get(i), file));
        }
        return findings;
    }

    /** Validates the model that was imported from this JSON file. */
    List<Finding> checkImported(String file) {
        return pilot.getInputResources().stream()
                .flatMap(resource -> validate(resource, file).stream())
                .toList();
    }

    private static List<Finding> validate(Resource resource, String file) {
        return ((XtextResource) resource)
                .getResourceServiceProvider()
                .getResourceValidator()
                .validate(resource, CheckMode.ALL, CancelIndicator.NullImpl)
                .stream()
                .map(issue -> finding(file, resource, issue))
                // The Pilot's own order changes from run to run.
                .sorted(
                        Comparator.comparing((Finding each) -> orZero(each.line()))
                                .thenComparing(each -> orZero(each.column()))
                                .thenComparing(each -> !each.syntax())
                                .thenComparing(Finding::toString))
                .toList();
    }

    /** The declared names of an element and its owners. An imported model has no lines. */
    static String place(EObject element) {
        List<String> names = new ArrayList<>();
        for (; element != null; element = element.eContainer()) {
            if (element instanceof Element named && named.getDeclaredName() != null) {
                names.add(named.getDeclaredName());
            }
        }
        return String.join("::", names.reversed());
    }

    /** The root namespaces of the case's model, in the order of its files. */
    List<Namespace> model() {
        return roots(pilot.getInputResources().stream()).toList();
    }

    /**
     * The element that each segment of a name stands for, private or not, or null if one stands
     * for none. As in the Pilot's index, a later file hides an earlier one.
     */
    List<Element> find(List<String> segments) {
        List<Namespace> scopes = new ArrayList<>(model().reversed());
        if (libraryRoots.containsKey(segments.get(0))) {
            scopes.add(libraryRoots.get(segments.get(0)));
        }
        List<Element> path = new ArrayList<>();
        for (String name : segments) {
            Element found = member(scopes.stream().map(Namespace::getOwnedMembership), name);
            if (found == null) {
                found = member(scopes.stream().map(Namespace::getMembership), name);
            }
            if (found == null) {
                return null;
            }
            path.add(found);
            scopes = found instanceof Namespace inner ? List.of(inner) : List.of();
        }
        return path;
    }

    private static Element member(Stream<List<Membership>> memberships, String name) {
        return memberships
                .flatMap(List::stream)
                .filter(each -> name.equals(each.getMemberName())
                        || name.equals(each.getMemberShortName()))
                .findFirst()
                .map(Membership::getMemberElement)
                .orElse(null);
    }

    static Stream<Namespace> roots(Stream<Resource> resources) {
        return resources
                .flatMap(resource -> resource.getContents().stream())
                .filter(Namespace.class::isInstance)
                .map(Namespace.class::cast);
    }

    private static Stream<String> declaredNames(Namespace root) {
        return root.getOwnedMembership().stream()
                .flatMap(each -> each instanceof OwningMembership
                        ? each.getOwnedRelatedElement().stream()
                                .flatMap(e -> Stream.of(e.getDeclaredName(), e.getDeclaredShortName()))
                        : Stream.of(each.getMemberName(), each.getMemberShortName()))
                .filter(name -> name != null)
                .map(ElementUtil::unescapeString);
    }

    private static Finding finding(String file, Resource resource, Issue issue) {
        URI at = file.endsWith(".json") ? issue.getUriToProblem() : null;
        return new Finding(
                file,
                issue.getLineNumber(),
                issue.getColumn(),
                issue.getSeverity(),
                issue.isSyntaxError(),
                issue.getCode(),
                issue.getMessage(),
                at == null ? null : place(resource.getEObject(at.fragment())));
    }

    private static int orZero(Integer number) {
        return number == null ? 0 : number;
    }
}
