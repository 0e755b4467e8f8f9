import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.reasoner.*;

/**
 * Reads jobs from standard input, one a line: an output file, an ontology, and any files to merge
 * into it. An argument IRI=FILE says where an import is; no import is fetched. Writes the direct
 * parents, the equivalent classes and the unsatisfiable ones, and prints the CPU seconds so far.
 */
public class Elk {
    public static void main(String[] arguments) throws Exception {
        org.apache.log4j.Logger.getRootLogger().setLevel(org.apache.log4j.Level.OFF);
        Map<String, Set<OWLAxiom>> loaded = new HashMap<>();
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        for (String job; (job = jobs.readLine()) != null; ) {
            String[] paths = job.split("\t");
            Set<OWLAxiom> axioms = new HashSet<>();
            for (String path : Arrays.copyOfRange(paths, 1, paths.length)) {
                if (!loaded.containsKey(path)) loaded.put(path, load(path, arguments));
                axioms.addAll(loaded.get(path));
            }
            OWLOntology merged = OWLManager.createOWLOntologyManager().createOntology(axioms);
            Files.write(Paths.get(paths[0]), classify(merged));
            System.out.println(ProcessHandle.current().info().totalCpuDuration().get().toMillis() / 1e3);
        }
        System.exit(0);
    }

    static OWLOntology open(String path, String[] mappings) throws Exception {
        Map<IRI, IRI> imports = new HashMap<>();
        for (String mapping : mappings) {
            String[] sides = mapping.split("=", 2);
            imports.put(IRI.create(sides[0]), IRI.create(new File(sides[1])));
        }
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        manager.getIRIMappers().add((OWLOntologyIRIMapper) iri -> imports.getOrDefault(iri, empty()));
        return manager.loadOntologyFromOntologyDocument(new File(path));
    }

    static Set<OWLAxiom> load(String path, String[] mappings) throws Exception {
        OWLOntology root = open(path, mappings);
        Set<OWLAxiom> axioms = new HashSet<>();
        for (OWLOntology ontology : root.getImportsClosure()) {
            axioms.addAll(ontology.getLogicalAxioms());
            axioms.addAll(ontology.getAxioms(AxiomType.DECLARATION));
        }
        return axioms;
    }

    /** Stands in for an import that is not on the disk. */
    static IRI empty() {
        try {
            File file = Files.writeString(Files.createTempFile("empty", ".ofn"), "Ontology()").toFile();
            file.deleteOnExit();
            return IRI.create(file);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static List<String> classify(OWLOntology ontology) {
        OWLReasoner elk = new ElkReasonerFactory().createReasoner(ontology);
        List<String> lines = new ArrayList<>();
        boolean consistent = elk.isConsistent();
        for (OWLClass c : ontology.getClassesInSignature()) {
            if (c.isBuiltIn()) continue;
            if (!consistent || elk.getBottomClassNode().contains(c)) {
                lines.add("unsatisfiable\t" + c.getIRI() + "\t");
                continue;
            }
            for (OWLClass same : elk.getEquivalentClasses(c))
                if (!same.equals(c)) lines.add("same\t" + c.getIRI() + "\t" + same.getIRI());
            for (OWLClass parent : elk.getSuperClasses(c, true).getFlattened())
                if (!parent.isOWLThing()) lines.add("below\t" + c.getIRI() + "\t" + parent.getIRI());
        }
        elk.dispose();
        return lines;
    }
}
