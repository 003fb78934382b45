import com.google.gson.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Supplier;
import org.eclipse.emf.ecore.*;
import org.eclipse.emf.ecore.impl.*;
import org.eclipse.ocl.*;
import org.eclipse.ocl.ecore.EcoreEnvironmentFactory;
import org.eclipse.ocl.ecore.EcoreEvaluationEnvironment;
import org.eclipse.ocl.expressions.*;
import org.eclipse.ocl.options.*;
import org.eclipse.ocl.types.*;
import org.eclipse.ocl.util.CollectionUtil;
import org.eclipse.ocl.utilities.PredefinedType;

/**
 * Evaluates OCL with Eclipse's classic evaluator, on a dynamic EMF package. It holds no model: it
 * asks for each property when it needs it. Every message is one line of JSON.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public class EclipseOcl {
    static final int MOST_STEPS = 200_000, STEPS_OF_A_QUESTION = 150;
    static final Gson GSON = new GsonBuilder().serializeNulls().create();
    static final BufferedReader IN =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    static final EcoreFactory ECORE = EcoreFactory.eINSTANCE;

    static class Typed { String name, type; boolean many, ordered, unique; }

    static class Operation { String id; Typed result; List<Typed> parameters; }

    static class Metaclass {
        String name;
        List<String> generals;
        Map<String, Typed> properties;
        List<Operation> operations;
        Map<String, String> dispatch;
    }

    static class Request {
        Map<String, List<String>> enumerations;
        List<Metaclass> classes;
        String parse, context, text, evaluate, self;
        Set<String> readings;
        boolean forget;
    }

    /** Not an exception, which Eclipse would turn into invalid. */
    static class NoAnswer extends Error {
        NoAnswer(String why) { super(why, null, false, false); }
    }

    /** Its handle is "library" or "model", its metaclass and its id. */
    static class Node extends DynamicEObjectImpl {
        final String handle;

        Node(String handle) {
            super((EClass) PACKAGE.getEClassifier(handle.split(" ")[1]));
            this.handle = handle;
        }

        @Override public int hashCode() { return handle.hashCode(); }
    }

    static final EPackage PACKAGE = ECORE.createEPackage();
    static final Map<String, Node> nodes = new HashMap<>();
    static final Map<String, Metaclass> classes = new HashMap<>();
    static final Map<String, EOperation> operations = new HashMap<>();
    static final Map<ETypedElement, String> ids = new HashMap<>();
    static final Map<String, OCLExpression> bodies = new HashMap<>();
    static final Map<List<Object>, Object> ofLibrary = new HashMap<>(), ofModel = new HashMap<>();
    static org.eclipse.ocl.ecore.OCL ocl;
    static EcoreEnvironmentFactory factory;
    static Set<String> readings;
    static int steps;

    public static void main(String[] arguments) throws IOException {
        for (String line; (line = IN.readLine()) != null; ) {
            Request request = GSON.fromJson(line, Request.class);
            try {
                Object answer = request.classes != null ? define(request)
                    : request.parse != null ? parse(request) : evaluate(request);
                send(Collections.singletonMap("value", answer));
            } catch (ParserException | NoAnswer | StackOverflowError error) {
                send(Map.of("none", Objects.toString(error.getMessage(), "endless recursion")));
            }
        }
    }

    static void send(Object message) {
        OUT.println(GSON.toJson(message));
        OUT.flush();
    }

    // The metamodel

    static Object define(Request request) {
        PACKAGE.setName("sysml");
        PACKAGE.setNsURI("urn:sysml");
        request.enumerations.forEach((name, literals) -> {
            EEnum enumeration = named(ECORE.createEEnum(), name);
            for (String literal : literals) {
                EEnumLiteral made = named(ECORE.createEEnumLiteral(), literal);
                made.setValue(literals.indexOf(literal));
                enumeration.getELiterals().add(made);
            }
            PACKAGE.getEClassifiers().add(enumeration);
        });
        request.classes.forEach(c -> PACKAGE.getEClassifiers().add(named(ECORE.createEClass(), c.name)));
        request.classes.forEach(EclipseOcl::define);
        EPackage.Registry registry = new EPackageRegistryImpl();
        registry.put(PACKAGE.getNsURI(), PACKAGE);
        factory = new EcoreEnvironmentFactory(registry);
        ocl = org.eclipse.ocl.ecore.OCL.newInstance(factory);
        ParsingOptions.setOption(ocl.getEnvironment(), ParsingOptions.USE_BACKSLASH_ESCAPE_PROCESSING, true);
        return null;
    }

    static void define(Metaclass metaclass) {
        EClass made = (EClass) classifier(metaclass.name);
        classes.put(metaclass.name, metaclass);
        metaclass.generals.forEach(name -> made.getESuperTypes().add((EClass) classifier(name)));
        metaclass.properties.forEach((id, property) -> {
            boolean isReference = classifier(property.type) instanceof EClass;
            EStructuralFeature feature =
                typed(isReference ? ECORE.createEReference() : ECORE.createEAttribute(), property);
            made.getEStructuralFeatures().add(feature);
            ids.put(feature, id);
        });
        for (Operation operation : metaclass.operations) {
            EOperation added = typed(ECORE.createEOperation(), operation.result);
            operation.parameters.forEach(p -> added.getEParameters().add(typed(ECORE.createEParameter(), p)));
            made.getEOperations().add(added);
            operations.putIfAbsent(operation.id, added);
            ids.put(added, operation.id);
        }
    }

    static <T extends ENamedElement> T named(T element, String name) {
        element.setName(name);
        return element;
    }

    static <T extends ETypedElement> T typed(T element, Typed as) {
        element.setEType(classifier(as.type));
        element.setUpperBound(as.many ? -1 : 1);
        element.setOrdered(as.ordered);
        element.setUnique(as.unique);
        return named(element, as.name);
    }

    static EClassifier classifier(String name) {
        return switch (name) {
            case "Boolean" -> EcorePackage.Literals.EBOOLEAN_OBJECT;
            case "Number" -> EcorePackage.Literals.EINTEGER_OBJECT;
            case "String" -> EcorePackage.Literals.ESTRING;
            default -> PACKAGE.getEClassifier(name);
        };
    }

    static Object parse(Request request) throws ParserException {
        var helper = ocl.createOCLHelper();
        if (operations.containsKey(request.parse)) {
            helper.setOperationContext(classifier(request.context), operations.get(request.parse));
        } else {
            helper.setContext(classifier(request.context));
        }
        bodies.put(request.parse, helper.createQuery(request.text));
        return null;
    }

    // Evaluation

    static Object evaluate(Request request) {
        if (request.forget) ofModel.clear();
        readings = request.readings;
        steps = 0;
        Object value = run(bodies.get(request.evaluate), Map.of("self", node(request.self)));
        if (value == invalid()) throw new NoAnswer("invalid");
        return encoded(value);
    }

    static Object run(OCLExpression body, Map<String, Object> variables) {
        Data data = new Data();
        EvaluationOptions.setOption(data, EvaluationOptions.LAX_NULL_HANDLING, false);
        EvaluationOptions.setOption(data, EvaluationOptions.CLOSURE_INCLUDES_SOURCES, readings.contains("closure"));
        variables.forEach(data::add);
        return new Evaluator(data).visitExpression(body);
    }

    static Object invalid() {
        return ocl.getEnvironment().getOCLStandardLibrary().getInvalid();
    }

    /** Eclipse's own evaluator. It is adjusted only where it is told to follow one of our readings. */
    static class Evaluator extends org.eclipse.ocl.ecore.EvaluationVisitorImpl {
        Evaluator(Data data) { super(ocl.getEnvironment(), data, Map.of()); }

        @Override public Object visitPropertyCallExp(PropertyCallExp e) {
            return read(e, () -> super.visitPropertyCallExp(e));
        }

        @Override public Object visitOperationCallExp(OperationCallExp e) {
            boolean keepsOrder = readings.contains("order") && e.getOperationCode() == PredefinedType.UNION;
            return read(e, () -> keepsOrder ? orderedUnion(e) : super.visitOperationCallExp(e));
        }

        /** OCL's own union of two ordered sets has no order, and no repeats even as a whole value. */
        Object orderedUnion(OperationCallExp<?, ?> e) {
            boolean isSet = e.getType() instanceof SetType || e.getType() instanceof OrderedSetType;
            Collection union = isSet && e.eContainer() != null ? new LinkedHashSet<>() : new ArrayList<>();
            for (OCLExpression operand : List.of(e.getSource(), e.getArgument().get(0))) {
                if (!(visitExpression(operand) instanceof Collection items)) return invalid();
                union.addAll(items);
            }
            return union;
        }

        @Override public Object visitCollectionLiteralExp(CollectionLiteralExp e) {
            return read(e, () -> super.visitCollectionLiteralExp(e));
        }

        @Override public Object visitIteratorExp(IteratorExp e) {
            String iterator = ((Variable) e.getIterator().get(0)).getName();
            boolean isImplicit = e.getName().equals("collect") && iterator.startsWith("temp");
            boolean dropsNull = isImplicit || e.getName().equals("closure");
            return dropsNull ? read(e, () -> super.visitIteratorExp(e)) : super.visitIteratorExp(e);
        }

        Object read(OCLExpression e, Supplier<Object> strictly) {
            if (++steps > MOST_STEPS) throw new NoAnswer("too many steps");
            if (!readings.contains("null")) return strictly.get();
            Object value;
            try {
                value = strictly.get();
            } catch (IndexOutOfBoundsException outOfRange) {
                value = null;
            }
            if (value instanceof Collection<?> items) {
                Collection kept = CollectionUtil.createNewCollectionOfSameKind(items);
                items.stream().filter(Objects::nonNull).forEach(kept::add);
                return kept;
            }
            if (!isUndefined(value)) return value;
            if (e.getType() instanceof CollectionType type) return CollectionUtil.createNewCollection(type.getKind());
            return e.getType() == getBoolean() ? Boolean.FALSE : null;
        }
    }

    static class Data extends EcoreEvaluationEnvironment {
        Data() { super(factory); }

        @Override public Object navigateProperty(EStructuralFeature property, List<?> none, Object source) {
            String id = ids.get(property);
            return shaped(property, remembered(List.of(source, id), () -> asked(property, source, id, null)));
        }

        @Override public Object callOperation(EOperation called, int code, Object source, Object[] values) {
            if (!ids.containsKey(called)) return super.callOperation(called, code, source, values);
            if (Arrays.asList(values).contains(invalid())) return invalid();
            var dispatch = classes.get(((Node) source).eClass().getName()).dispatch;
            String id = dispatch.getOrDefault(called.getName(), ids.get(called));
            EOperation operation = operations.get(id);
            List<Object> given = new ArrayList<>();
            Map<String, Object> variables = new HashMap<>(Map.of("self", source));
            for (EParameter parameter : operation.getEParameters()) {
                Object value = shaped(parameter, values[given.size()]);
                variables.put(parameter.getName(), value);
                given.add(value instanceof Collection<?> items ? new ArrayList<>(items) : value);
            }
            return shaped(called, remembered(List.of(source, id, given, readings), () -> bodies.containsKey(id)
                ? run(bodies.get(id), variables) : asked(operation, source, id, given)));
        }

        Object shaped(ETypedElement as, Object value) {
            if (!as.isMany() || value == invalid()) return value;
            Collection items = value instanceof Collection c ? c : value == null ? List.of() : List.of(value);
            if (readings.contains("order")) return as.isUnique() ? new LinkedHashSet(items) : new ArrayList(items);
            return CollectionUtil.createNewCollection(getCollectionKind(as), items);
        }
    }

    static Object remembered(List<Object> key, Supplier<Object> compute) {
        var known = isOfModel(key) ? ofModel : ofLibrary;
        if (!known.containsKey(key)) known.put(key, compute.get());
        return known.get(key);
    }

    static boolean isOfModel(Object value) {
        return value instanceof Node node ? node.handle.startsWith("model")
            : value instanceof Collection<?> items && items.stream().anyMatch(EclipseOcl::isOfModel);
    }

    // The data

    /** A property, or with `arguments` an operation that has no body here. */
    static Object asked(ETypedElement as, Object source, String id, List<Object> arguments) {
        steps += STEPS_OF_A_QUESTION;
        send(Map.of("ask", Arrays.asList(encoded(source), id, encoded(arguments))));
        try {
            JsonElement items = JsonParser.parseString(IN.readLine());
            if (items.isJsonNull()) throw new NoAnswer("no data");
            List<Object> values = new ArrayList<>();
            items.getAsJsonArray().forEach(item -> values.add(decoded(as.getEType(), item)));
            return as.isMany() ? values : values.isEmpty() ? null : values.get(0);
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    static Object decoded(EClassifier type, JsonElement json) {
        if (type instanceof EClass metaclass) {
            Node node = node(json.getAsString());
            if (!metaclass.isSuperTypeOf(node.eClass())) throw new NoAnswer("ill-typed data");
            return node;
        }
        if (type instanceof EEnum literals) return literals.getEEnumLiteral(json.getAsString());
        JsonPrimitive value = json.getAsJsonPrimitive();
        if (value.isNumber()) return value.getAsInt();
        return value.isBoolean() ? value.getAsBoolean() : value.getAsString();
    }

    static Object encoded(Object value) {
        if (value instanceof Collection<?> items) return items.stream().map(EclipseOcl::encoded).toList();
        if (value instanceof EEnumLiteral literal) return literal.getName();
        return value instanceof Node node ? node.handle : value;
    }

    static Node node(String handle) {
        return nodes.computeIfAbsent(handle, Node::new);
    }
}
