import au.com.bytecode.opencsv.CSVReader;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.expression.OWLEntityChecker;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.manchestersyntax.parser.ManchesterOWLSyntaxClassExpressionParser;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.search.EntitySearcher;

/**
 * Stands in for `robot template`, with the table reader and the Manchester parser that ROBOT is
 * built on. A name is a label or short form from the ontology, an OBO CURIE or a bare IRI. Unlike
 * ROBOT, it fails on a name that two things share. Jobs are as for Elk: output, ontology, template.
 */
public class Template implements OWLEntityChecker {
    static final OWLDataFactory FACTORY = OWLManager.getOWLDataFactory();
    final Map<String, Set<OWLEntity>> named = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        Map<String, Template> loaded = new HashMap<>();
        for (String job; (job = jobs.readLine()) != null; ) {
            String[] paths = job.split("\t");
            if (!loaded.containsKey(paths[1])) loaded.put(paths[1], new Template(Elk.open(paths[1], arguments)));
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            OWLOntology output = manager.createOntology(loaded.get(paths[1]).axioms(paths[2]));
            manager.saveOntology(output, new FunctionalSyntaxDocumentFormat(), IRI.create(new File(paths[0])));
        }
    }

    Template(OWLOntology root) {
        for (OWLOntology ontology : root.getImportsClosure())
            for (OWLEntity entity : ontology.getSignature()) {
                known(entity.getIRI().getShortForm()).add(entity);
                for (OWLAnnotation label : EntitySearcher.getAnnotations(entity, root.getImportsClosure(), FACTORY.getRDFSLabel()))
                    if (label.getValue() instanceof OWLLiteral) known(((OWLLiteral) label.getValue()).getLiteral()).add(entity);
            }
    }

    Set<OWLAxiom> axioms(String path) throws IOException {
        List<String[]> rows = new CSVReader(new FileReader(path, StandardCharsets.UTF_8), '\t').readAll();
        Set<OWLAxiom> axioms = new HashSet<>();
        for (String[] row : rows.subList(2, rows.size()))
            for (int column = 0; column < row.length; column++) {
                String template = rows.get(1)[column];
                if (!template.endsWith("C %") || row[column].isEmpty()) continue;
                OWLClassExpression right = new ManchesterOWLSyntaxClassExpressionParser(FACTORY, this).parse("%".replaceAll("%", row[column]));
                OWLClass left = FACTORY.getOWLClass(identified(row[0]));
                axioms.add(template.startsWith("S") ? FACTORY.getOWLSubClassOfAxiom(left, right) : FACTORY.getOWLEquivalentClassesAxiom(left, right));
            }
        return axioms;
    }

    Set<OWLEntity> known(String name) {
        return named.computeIfAbsent(name, unused -> new HashSet<>());
    }

    <T> T find(String name, Class<T> kind) {
        Object[] found = known(name.replaceAll("^'|'$", "")).stream().filter(kind::isInstance).toArray();
        if (found.length > 1) throw new IllegalArgumentException("ambiguous: " + name);
        return found.length == 0 ? null : kind.cast(found[0]);
    }

    static IRI identified(String name) {
        if (name.matches("(https?://|urn:).*")) return IRI.create(name);
        if (name.startsWith("xsd:")) return IRI.create("http://www.w3.org/2001/XMLSchema#" + name.substring(4));
        if (name.startsWith("owl:")) return IRI.create("http://www.w3.org/2002/07/owl#" + name.substring(4));
        return name.matches("[A-Z]\\w*:\\w+") ? IRI.create("http://purl.obolibrary.org/obo/" + name.replace(':', '_')) : null;
    }

    public OWLClass getOWLClass(String name) {
        return identified(name) == null ? find(name, OWLClass.class) : FACTORY.getOWLClass(identified(name));
    }

    public OWLNamedIndividual getOWLIndividual(String name) {
        return identified(name) == null ? find(name, OWLNamedIndividual.class) : FACTORY.getOWLNamedIndividual(identified(name));
    }

    public OWLObjectProperty getOWLObjectProperty(String name) {
        return find(name, OWLObjectProperty.class);
    }

    public OWLDataProperty getOWLDataProperty(String name) {
        return find(name, OWLDataProperty.class);
    }

    public OWLDatatype getOWLDatatype(String name) {
        return name.startsWith("xsd:") ? FACTORY.getOWLDatatype(identified(name)) : null;
    }

    public OWLAnnotationProperty getOWLAnnotationProperty(String name) {
        return null;
    }
}
