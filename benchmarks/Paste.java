import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.expression.ShortFormEntityChecker;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.util.*;
import org.semanticweb.owlapi.util.mansyntax.ManchesterOWLSyntaxParser;

/**
 * Parses each line of its input as an axiom against an ontology, with names as Protege has them:
 * a label, or else the end of the IRI; or an IRI in angle brackets.
 * Prints whether the ontology holds that very axiom.
 */
public class Paste {
    public static void main(String[] arguments) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(arguments[0]));
        ShortFormProvider labels = new AnnotationValueShortFormProvider(
            List.of(manager.getOWLDataFactory().getRDFSLabel()), Map.of(), manager);
        BidirectionalShortFormProvider names = new BidirectionalShortFormProviderAdapter(Set.of(ontology), labels) {
            public Set<OWLEntity> getEntities(String name) {
                if (name.startsWith("<")) return ontology.getEntitiesInSignature(IRI.create(name.substring(1, name.length() - 1)));
                return super.getEntities(unquoted(name));
            }
        };
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            ManchesterOWLSyntaxParser parser = OWLManager.createManchesterParser();
            parser.setOWLEntityChecker(new ShortFormEntityChecker(names));
            parser.setStringToParse(line);
            try {
                System.out.println(ontology.containsAxiomIgnoreAnnotations(parser.parseAxiom()) ? "held" : "parsed");
            } catch (RuntimeException error) {
                System.out.println("refused");
            }
        }
    }

    static String unquoted(String name) {
        return name.replaceAll("^'(.*)'$", "$1");
    }
}
